// The melee board keeps its selection in the address, its view across tabs, and its list still under the finger.

import { currentCamera } from "./board.js";
import { address } from "./host.js";
import { app, changeView } from "./page.js";

let toFrame = false;
let lastView = null; // This is the board as it was last seen: its battle, its address and its camera.

app.addEventListener("click", ({ target }) => (toFrame ||= Boolean(target.closest("[data-frames]"))));

app.addEventListener("drawn", () => {
  const field = app.querySelector(".melee");
  const camera = currentCamera();
  const isSameBattle = lastView?.path === address().pathname;
  if (!field || !camera) {
    if (isSameBattle) app.querySelector('.tabs a[href="?tab=map"]')?.setAttribute("href", lastView.search || "?tab=map");
    return;
  }
  changeView(JSON.parse(field.dataset.keep), { later: true });
  if (toFrame) camera.frame();
  else if (isSameBattle && lastView.camera !== camera) camera.show(lastView.camera.middle, lastView.camera.zoom);
  toFrame = false;
  lastView = { path: address().pathname, search: address().search, camera };
  watchDangers(field.querySelector("[data-key=dangers] [data-src]"));
});

// Each change of position ranks the endangered units afresh. The rows keep their places until Sort again.
const watched = new WeakSet();

function watchDangers(frame) {
  if (!frame || watched.has(frame)) return;
  watched.add(frame);
  const sorter = frame.parentElement.querySelector("[data-sorts]");
  let [shown, ranked] = [[], []];
  const observer = new MutationObserver(() => {
    ranked = [...frame.querySelectorAll("li[data-key]")];
    arrange([...shown.filter((row) => row.isConnected), ...ranked.filter((row) => !shown.includes(row))]);
  });

  function arrange(rows) {
    const list = frame.querySelector("ul");
    const scrolled = list?.scrollTop;
    if (rows.some((row, index) => row !== list.children[index])) list.append(...rows);
    if (list) list.scrollTop = scrolled;
    shown = rows;
    sorter.hidden = rows.every((row, index) => row === ranked[index]);
    observer.takeRecords();
  }

  observer.observe(frame, { childList: true, subtree: true, characterData: true });
  sorter.addEventListener("click", () => arrange(ranked));
}
