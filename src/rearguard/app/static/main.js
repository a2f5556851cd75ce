import "./board.js";
import "./force.js";
import "./handover.js";
import "./melee.js";
import { showCarriedNotes } from "./controls.js";
import { showRefusals } from "./notice.js";
import { flush } from "./outbox.js";
import { follow, settle } from "./page.js";

showCarriedNotes();
showRefusals();
settle();
flush();
follow();
