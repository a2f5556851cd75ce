// Messages to the player. They are always set as text.

import { request } from "./host.js";
import { allStored, refused, waiting } from "./taps.js";

const toast = document.getElementById("toast");
const offline = document.getElementById("offline");
const refusals = document.getElementById("refused");
export const DOUBLE_TAP_MS = 350;
const SLOW_MS = 2000;
const TROUBLES = {
  lost: "No connection.",
  restarted: "Rearguard has a new link. Scan its QR code again.",
};
let timer, trouble, shownAt;

export const heldUp = () => offline.textContent !== "";

export function showWaiting() {
  const taps = waiting.all();
  const slow = taps[0]?.order < Date.now() - SLOW_MS;
  const count = taps.length === 1 ? "1 tap waits" : `${taps.length} taps wait`;
  const kept = taps.length ? `${count} to be sent.` : "Your taps are kept until they can be sent.";
  const warning = allStored() ? "" : "This browser cannot store them, so keep this tab open.";
  const text = trouble || slow ? [TROUBLES[trouble], kept, warning].filter(Boolean).join(" ") : "";
  if (offline.textContent !== text) offline.textContent = text;
  if (taps.length) document.getElementById("undo")?.removeAttribute("disabled");
}

// A tap that did not count is listed until the player has said OK, through a reload too.
export function showRefusals() {
  const lines = refused.all().map(({ label, cause }) => `Not done: ${label}. ${cause}`);
  refusals.firstChild.replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  refusals.classList.toggle("shown", lines.length > 0);
  refusals.togglePopover?.(lines.length > 0);
}

refusals.lastChild.addEventListener("click", () => {
  refused.all().forEach(refused.remove);
  showRefusals();
});

// As a popover, the toast shows above a dialog too.
function show(text, stays = false) {
  clearTimeout(timer);
  shownAt = performance.now();
  toast.togglePopover?.(false);
  toast.textContent = text;
  toast.classList.toggle("stays", stays && text !== "");
  if (text) toast.togglePopover?.(true);
}

// It stays long enough to be read, or until the next touch.
export function say(text) {
  show(text);
  timer = setTimeout(show, 3000 + 60 * text.length, "");
}

// What must not be missed, such as what a reader left out, stays in its form, or else until the next tap.
export function tell(text, form) {
  const slot = form?.querySelector(".problems");
  if (!slot) return show(text, true);
  slot.replaceChildren(Object.assign(document.createElement("span"), { textContent: text }));
  slot.scrollIntoView({ block: "nearest" });
}

// Inside a form it goes next to the fields, under the field's own label.
export function complain(problems, form) {
  const worded = ({ text, cause, path = [] }) => {
    const field = [...(form?.elements ?? [])].find(({ name }) => name && name.split(".").at(-1) === path.at(-1));
    if (field?.labels?.length) return `${field.labels[0].firstChild.textContent}: ${cause}`;
    // The keys of a request mean nothing to a player, but the place in a file of their own does.
    return form?.querySelector("[type=file], textarea") ? text : (cause ?? text);
  };
  const text = problems.map(worded).join("\n");
  const slot = form?.querySelector(".problems");
  if (!slot) return say(text);
  slot.textContent = text;
  slot.scrollIntoView({ block: "nearest" });
}

// Gives the response, or null if the request did not get through, and says so.
export async function reach(url, options) {
  const response = await request(url, options).catch(() => null);
  const failure = response === null ? "lost" : response.status === 401 ? "restarted" : null;
  if (options.signal.reason?.name !== "AbortError") trouble = failure;
  showWaiting();
  return failure ? null : response;
}

// The second half of a double tap must not wipe what the first has brought.
const hasBeenSeen = ({ timeStamp }) => timeStamp - shownAt > DOUBLE_TAP_MS;
addEventListener("pointerdown", (touch) => !toast.matches(".stays") && hasBeenSeen(touch) && show(""));
addEventListener("keydown", ({ key }) => key === "Escape" && show(""));
addEventListener("click", () => toast.matches(".stays") && show(""));
