// Messages to the player. They are always set as text.

const toast = document.getElementById("toast");
let timer;

// It stays long enough to be read, or until the next touch. As a popover it shows above a dialog too.
export function say(text) {
  clearTimeout(timer);
  toast.togglePopover?.(false);
  toast.textContent = text;
  if (!text) return;
  toast.togglePopover?.(true);
  timer = setTimeout(() => say(""), 3000 + 60 * text.length);
}

// Inside a form it goes next to the fields, where an open dialog cannot hide it.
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

export function showConnected(connected) {
  document.getElementById("offline").hidden = connected;
}

addEventListener("pointerdown", () => say(""));
