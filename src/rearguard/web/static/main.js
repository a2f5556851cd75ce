import "./board.js";
import "./controls.js";
import { tell } from "./notice.js";
import { flush } from "./outbox.js";
import { follow, settle } from "./page.js";

// What a file's reader guessed or left out, carried over from the page where the file was dropped.
tell(sessionStorage.getItem("notes") ?? "");
sessionStorage.removeItem("notes");

// A page that Back brings out of the browser's memory may still think that it is leaving.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

settle();
flush();
follow();
