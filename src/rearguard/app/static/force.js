// The list of a force, the dialog that builds it, and the settings of its sides.

import { app } from "./page.js";

// A row that was open above this one has just closed, which can pull this one out of sight.
function reveal(row) {
  row.open = true;
  row.scrollIntoView({ block: "nearest" });
}

app.addEventListener("click", (click) => {
  const control = click.target.closest("[data-opens], [data-prints], .unit-row > summary");
  if (!control) return;
  if (control.hasAttribute("data-prints")) return print();
  const rows = [...app.querySelectorAll(".unit-row")];
  const row = control.closest(".unit-row") ?? rows.find(({ dataset }) => dataset.key === control.dataset.opens);
  if (!row || (row.open && control.matches("summary"))) return;
  click.preventDefault();
  reveal(row);
});

// The next card's name is typed over the last one.
app.addEventListener("focusin", ({ target }) => target.matches("[type=search]") && target.select());

// A side's buttons carry the name that is being typed, so that they find the side whichever tap arrives first.
app.addEventListener("input", ({ target }) => {
  const side = target.name === "rename" && target.value.trim() && target.closest("[data-side]");
  for (const control of side ? side.querySelectorAll("[data-body*='\"rename\"']") : []) {
    control.dataset.body = JSON.stringify({ ...JSON.parse(control.dataset.body), rename: target.value.trim() });
  }
});
