import "./board.js";
import { showCarriedNotes } from "./controls.js";
import { flush } from "./outbox.js";
import { follow, settle } from "./page.js";

showCarriedNotes();
settle();
flush();
follow();
