// Messages to the player. They are always set as text.

const toast = document.getElementById("toast");
let timer;

export function say(text, seconds = 8) {
  toast.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => (toast.textContent = ""), seconds * 1000);
}

// Inside a form it goes next to the fields, where an open dialog cannot hide it.
export function complain(problems, form) {
  const worded = ({ text, cause, path = [] }) => {
    const field = [...(form?.elements ?? [])].find(({ name }) => name && name.split(".").at(-1) === path.at(-1));
    return field ? `${field.labels[0].firstChild.textContent}: ${cause}` : text;
  };
  const text = problems.map(worded).join("\n");
  const slot = form?.querySelector(".problems");
  if (!slot) return say(text, 12);
  slot.textContent = text;
  slot.scrollIntoView({ block: "nearest" });
}

export function showConnected(connected) {
  document.getElementById("offline").hidden = connected;
}

toast.addEventListener("click", () => (toast.textContent = ""));
