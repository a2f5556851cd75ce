// Messages to the player. They are always set as text.

import { request } from "./host.js";

const toast = document.getElementById("toast");
const offline = document.getElementById("offline");
const TROUBLES = {
  lost: "No connection. Your taps are kept, and sent when it is back.",
  restarted: "Rearguard has a new link. Scan its QR code again, and your taps will be sent.",
};
let timer;

// As a popover, the toast shows above a dialog too.
function show(text, stays = false) {
  clearTimeout(timer);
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
    return field ? `${field.labels[0].firstChild.textContent}: ${cause}` : text;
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
  const trouble = response === null ? "lost" : response.status === 401 ? "restarted" : null;
  if (options.signal.reason?.name !== "AbortError") offline.textContent = TROUBLES[trouble] ?? "";
  return trouble ? null : response;
}

addEventListener("pointerdown", () => toast.matches(".stays") || show(""));
addEventListener("keydown", ({ key }) => key === "Escape" && show(""));
addEventListener("click", () => toast.matches(".stays") && show(""));
