// Fingers, mouse and keyboard on the map. Each becomes a tap, a drag, a pan or a zoom.

import { apart, Camera } from "./camera.js";
import { address } from "./host.js";
import { app, changeView } from "./page.js";
import { areaOutline, outline, toolFor } from "./tools.js";

const WOBBLE = 6; // Pixels that a tap may slip.
const SETTLE_MS = 120;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 };

let camera, tool, toolName, chosen, hadRoute, cursor, gesture, settling;
const fingers = new Map();
export const currentCamera = () => camera;
const asked = (name) => address().searchParams.get(name);
const numbers = (text) => text.split(",").map(Number);
const draw = (layer, path) => camera.board.querySelector(`.sketch .${layer}`).setAttribute("d", path);

app.addEventListener("drawn", () => {
  const board = document.getElementById("board");
  if (!board) return (camera = null);
  const before = String(camera?.whole);
  if (camera?.board === board) camera.read();
  if (camera?.board !== board || String(camera.whole) !== before) attach(board);
  if (toolName !== board.dataset.tool) {
    [tool, toolName] = [toolFor(camera), board.dataset.tool];
    draw("draft", "");
    draw("waiting", "");
  }
  const mark = camera.drawing.querySelector(".chosen")?.getBBox();
  const lines = [...camera.drawing.querySelectorAll(".route path")];
  // The view is the player's own until another unit is chosen, or this one gets a route, as when it is crippled.
  if (mark && (chosen !== board.dataset.chosen || (lines.length && !hadRoute))) {
    const far = camera.hexes?.windowed && !asked("window");
    const ends = lines.map((line) => line.getPointAtLength(line.getTotalLength()));
    const points = [[mark.x + mark.width / 2, mark.y + mark.height / 2], ...ends.map(({ x, y }) => [x, y])];
    if (far || !points.every((point) => camera.sees(point))) camera.frame();
  }
  [chosen, hadRoute] = [board.dataset.chosen, lines.length > 0];
  camera.show();
  draw("marked", marked());
});

function marked() {
  // Inside the hex's rim, which may carry a ruling's tags.
  if (camera.hexes) return asked("hex") ? outline(camera, numbers(asked("hex")), 0.84) : "";
  const area = camera.table.areas[asked("area")];
  return area ? areaOutline(camera, area) : "";
}

const resizing = new ResizeObserver(() => camera?.show());

function attach(board) {
  camera = new Camera(board);
  toolName = cursor = gesture = null;
  // Otherwise Chrome takes a quick drag for a fling, and swallows the next tap to stop it.
  board.ontouchmove = (touch) => touch.preventDefault();
  resizing.disconnect();
  resizing.observe(board);
}

// Of a large map, the server draws only the part that is in view.
app.addEventListener("panned", () => {
  clearTimeout(settling);
  settling = setTimeout(() => {
    if (!camera?.hexes?.windowed || fingers.size || app.ariaBusy) return;
    const [seen, drawn] = [camera.window(1), numbers(asked("window") ?? "0,0,0,0")];
    const size = ([west, north, east, south]) => (east - west + 9) * (south - north + 9);
    const covered = seen.every((edge, index) => (index < 2 ? edge >= drawn[index] : edge <= drawn[index]));
    if (!covered || size(drawn) > 3 * size(seen)) changeView({ window: camera.window(4) });
  }, SETTLE_MS);
});

const onMap = (event) => camera && event.target.closest?.(".board") && !event.target.closest("button");
const spread = () => {
  const [a, b] = [...fingers.values()];
  const middle = { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
  return { middle, width: apart([a.clientX, a.clientY], [b.clientX, b.clientY]) };
};

// Moves the map so that `point` lies under the pointer.
function hold(point, pointer) {
  const under = camera.pointAt(pointer);
  camera.show(camera.middle.map((middle, axis) => middle + point[axis] - under[axis]));
}

app.addEventListener("pointerdown", (down) => {
  if (!onMap(down) || down.button > 1) return;
  camera.board.setPointerCapture(down.pointerId);
  fingers.set(down.pointerId, down);
  gesture?.drag?.cancel();
  if (fingers.size === 1) gesture = { down, point: camera.pointAt(down) };
  else gesture = { moved: true, point: camera.pointAt(spread().middle), width: spread().width };
});

app.addEventListener("pointermove", (move) => {
  if (!gesture || !fingers.has(move.pointerId)) return;
  fingers.set(move.pointerId, move);
  if (gesture.width) {
    const { middle, width } = spread();
    camera.zoomBy(width / gesture.width);
    gesture.width = width;
    return hold(gesture.point, middle);
  }
  const { down } = gesture;
  if (!gesture.moved) {
    if (apart([move.clientX, move.clientY], [down.clientX, down.clientY]) < WOBBLE) return;
    gesture.moved = true;
    gesture.drag = down.button === 0 ? tool.grab?.(gesture.point) : null;
  }
  if (gesture.drag) gesture.drag.move(camera.pointAt(move));
  else hold(gesture.point, move);
});

for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, (up) => {
    if (!fingers.delete(up.pointerId) || !gesture || !camera) return;
    const { drag, moved, point } = gesture;
    gesture = null;
    if (ending === "pointercancel") drag?.cancel();
    else if (drag) drag.drop(camera.pointAt(up));
    else if (!moved) tool.tap(point);
    camera.show();
  });
}

app.addEventListener(
  "wheel",
  (wheel) => {
    if (!onMap(wheel)) return;
    wheel.preventDefault();
    camera.zoomBy(Math.exp(-wheel.deltaY * (wheel.ctrlKey ? 0.01 : 0.002)), camera.pointAt(wheel));
  },
  { passive: false },
);

app.addEventListener("click", ({ target }) => {
  const zoom = target.closest("[data-zoom]")?.dataset.zoom;
  if (zoom) camera.zoomBy(Number(zoom));
  const outline = target.closest("[data-outline]")?.dataset.outline;
  if (outline) tool[outline]();
});

// The keyboard's cursor starts on the chosen unit. It steps an inch or a hex, or with Shift a fraction of one.
function moveCursor([east, south] = [0, 0], fine = false) {
  if (!cursor) {
    const unit = [...camera.drawing.querySelectorAll(".unit")].find((unit) => unit.dataset.unit === chosen);
    cursor = camera.pointOf(unit ? numbers(unit.dataset.at) : camera.placeOf(camera.middle));
  }
  if (camera.hexes && !fine) {
    const [column, row] = camera.placeOf(cursor);
    cursor = camera.pointOf([column + east, row + south]);
  } else {
    const step = camera.scale * (fine ? 0.2 : 1);
    cursor = [cursor[0] + east * step, cursor[1] + south * step];
  }
  if (!camera.sees(cursor) && (east || south)) camera.show(cursor);
  const arm = 14 / camera.zoom;
  draw("cursor", `M${cursor}m${-arm},0h${2 * arm}m${-arm},${-arm}v${2 * arm}`);
  camera.board.querySelector("output").textContent = `At ${camera.placeOf(cursor).join(", ")}.`;
  gesture?.drag?.move(cursor);
}

app.addEventListener("focusin", ({ target }) => {
  if (target !== camera?.board || !target.matches(":focus-visible")) return;
  cursor = null;
  moveCursor();
});

app.addEventListener("keydown", (press) => {
  const { key } = press;
  if (press.target !== camera?.board || press.ctrlKey || press.metaKey || press.altKey) return;
  moveCursor(ARROWS[key], press.shiftKey);
  const carried = gesture?.drag;
  if (key in ZOOM_KEYS) camera.zoomBy(ZOOM_KEYS[key], cursor);
  else if (carried && [" ", "Enter", "Escape"].includes(key)) {
    gesture = null;
    if (key === "Escape") carried.cancel();
    else carried.drop(cursor);
  } else if (key === " ") gesture = { drag: tool.grab?.(cursor) };
  else if (key === "Enter") tool.tap(cursor);
  else if (key === "Escape") tool.cancel?.();
  else if (!(key in ARROWS)) return;
  press.preventDefault();
});
