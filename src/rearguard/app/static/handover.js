// A button with data-shares passes on the text of the field with that id: by the phone's own sheet, or as a copy.

import { say } from "./notice.js";

async function share(field) {
  const text = field.value;
  if (navigator.share && text.startsWith("http")) return navigator.share({ url: text }).catch(() => {});
  field.select();
  // The clipboard is missing over plain HTTP, which is what phones at a shared table use.
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  say(copied ? "Copied. Paste it into a message." : "It is selected. Copy it, and paste it into a message.");
}

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-shares]");
  if (button) share(document.getElementById(button.dataset.shares));
});
