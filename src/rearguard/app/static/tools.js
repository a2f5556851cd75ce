// What a tap or a drag on the map asks of the server, for each tool. A tool has `tap`, and may have `grab`,
// which gives a drag (with `move` and `drop`) or nothing, and then the drag pans the map.

import { apart } from "./camera.js";
import { act } from "./controls.js";
import { heldUp, say } from "./notice.js";
import { waitingEvents } from "./outbox.js";
import { changeView } from "./page.js";

const THUMB_REACH = 24;
const LEAST_REACH = 6;
const USUAL_RADIUS = 3;

export function outline(camera, hex, size = 1) {
  const [x, y] = camera.pointOf(hex);
  const radius = (size * camera.scale) / Math.sqrt(3);
  const corners = [0, 1, 2, 3, 4, 5].map((turn) => (turn * Math.PI) / 3);
  return `M${corners.map((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]).join(" ")}z`;
}

export function areaOutline(camera, { rect, circle, polygon }) {
  if (circle) {
    const [[x, y], radius] = [camera.pointOf(circle), circle[2] * camera.scale];
    return `M${x - radius},${y}a${radius},${radius} 0 1 0 ${2 * radius},0a${radius},${radius} 0 1 0 ${-2 * radius},0`;
  }
  const corners = polygon ?? [[0, 1], [2, 1], [2, 3], [0, 3]].map(([x, y]) => [rect[x], rect[y]]);
  return `M${corners.map((corner) => camera.pointOf(corner)).join(" ")}z`;
}

export function toolFor(camera) {
  const { board, drawing } = camera;
  const brush = () => JSON.parse(board.dataset.brush);
  const sketch = (path) => board.querySelector(".draft").setAttribute("d", path);
  const play = (event, refused) => act(board, event, refused).finally(() => sketch(""));
  const placeOfUnit = (unit) => unit.dataset.at.split(",").map(Number);
  const same = (a, b) => String(a) === String(b);

  // Of units in one place, the last is drawn on top. `reach` is the pixels by which a finger may miss a small base.
  function unitAt(point, reach = THUMB_REACH) {
    const far = (unit) => apart(camera.pointOf(placeOfUnit(unit)), point);
    const [nearest] = [...drawing.querySelectorAll(".unit")].reverse().sort((a, b) => far(a) - far(b));
    if (!nearest) return null;
    if (camera.hexes) return same(placeOfUnit(nearest), camera.placeOf(point)) ? nearest : null;
    const radius = Math.min(...[...nearest.querySelectorAll("circle")].map((circle) => circle.r.baseVal.value));
    return far(nearest) < Math.max(reach / camera.zoom, radius) ? nearest : null;
  }

  const isLegalEnd = (point) => drawing.querySelector("path.legal-ends")?.isPointInFill(new DOMPoint(...point));

  function areaAt(point) {
    const inside = (area) => area.lastElementChild.isPointInFill(new DOMPoint(...point));
    return [...drawing.querySelectorAll(".area")].findLast(inside);
  }

  // The shape follows the finger, and stays where it is dropped until the server has answered.
  function carry(shape, from, dropped) {
    const offset = (point) => [point[0] - from[0], point[1] - from[1]];
    return {
      move: (point) => (shape.style.translate = offset(point).map((units) => `${units}px`).join(" ")),
      cancel: () => shape.removeAttribute("style"),
      async drop(point) {
        await dropped(offset(point), point);
        this.cancel();
      },
    };
  }

  const carryUnit = (dropped) => (point) => {
    const unit = unitAt(point);
    if (!unit || brush().gone?.includes(unit.dataset.unit)) return null;
    const start = placeOfUnit(unit);
    const [x, y] = camera.hexes ? point : camera.pointOf(start);
    return carry(unit, point, ([east, south]) => {
      const place = camera.placeOf([x + east, y + south]);
      return same(place, start) ? null : dropped(unit.dataset.unit, place, start);
    });
  };

  // Sets what is looked at without a fetch of its own: the event that follows redraws the page.
  const choose = (unit) => (unit === board.dataset.chosen ? { unit, to: null } : { unit, to: null, pace: null, facing: null });
  const putDown = (unit, at) => play({ kind: "place-unit", unit, at });
  const touch = (point) => camera.holds(camera.placeOf(point)) && changeView({ hex: camera.placeOf(point) });
  const carryCounter = carryUnit((unit, at) => {
    changeView({ hex: at }, { later: true });
    return putDown(unit, at);
  });

  // Where the ground means something too, only a tap on a base itself picks that unit.
  function tryMove(point) {
    const { chosen } = board.dataset;
    const meansGround = chosen && (unitAt(point)?.dataset.unit === chosen || isLegalEnd(point));
    const unit = unitAt(point, meansGround ? LEAST_REACH : THUMB_REACH)?.dataset.unit;
    if (unit) changeView(choose(unit));
    else if (chosen && camera.holds(camera.placeOf(point))) changeView({ unit: chosen, to: camera.placeOf(point) });
  }

  // The page may not yet show the taps before this one, so their units are passed over here.
  const beingPlaced = new Set();
  const placements = () => waitingEvents(board.dataset.post).map(({ body }) => body).filter(({ kind, at }) => kind === "place-unit" && at);
  function nextToDeploy() {
    const placed = new Set([...beingPlaced, ...placements().map(({ unit }) => unit)]);
    return brush().toDeploy.find((unit) => !placed.has(unit));
  }
  function showPlacements() {
    const ring = ({ at }) => (camera.hexes ? outline(camera, at, 0.6) : areaOutline(camera, { circle: [...at, 0.6] }));
    board.querySelector(".waiting").setAttribute("d", placements().map(ring).join(""));
  }

  async function deploy(point) {
    const [next, at] = [nextToDeploy(), camera.placeOf(point)];
    const unit = unitAt(point, next ? LEAST_REACH : THUMB_REACH)?.dataset.unit;
    if (unit) return changeView(choose(unit));
    if (!next || !camera.holds(at)) return;
    changeView({ unit: null }, { later: true });
    beingPlaced.add(next);
    const placing = putDown(next, at);
    showPlacements();
    if (heldUp()) say(nextToDeploy() ? `${next} will go there. Next is ${nextToDeploy()}.` : `${next} will go there. It is the last.`);
    await placing;
    beingPlaced.delete(next);
    showPlacements();
  }

  function drawArea(shape) {
    const add = (area) => {
      sketch(areaOutline(camera, area));
      return play({ kind: "add-terrain", area: { ...brush(), ...area } });
    };
    return {
      tap(point) {
        const [x, y] = camera.placeOf(point);
        const near = (sign) => [x + sign * USUAL_RADIUS, y + sign * USUAL_RADIUS].map(tenths);
        add(shape([x, y], null) ?? { rect: [...near(-1), ...near(1)] });
      },
      grab: (from) => ({
        move: (point) => sketch(areaOutline(camera, shape(camera.placeOf(from), camera.placeOf(point)))),
        cancel: () => sketch(""),
        drop: (point) => add(shape(camera.placeOf(from), camera.placeOf(point))),
      }),
    };
  }
  const tenths = (inches) => Math.round(inches * 10) / 10;

  function paintHexes(from) {
    const hexes = new Map();
    let last = from;
    const move = (point) => {
      // A quick finger skips hexes between two of its reports.
      const steps = Math.ceil(apart(last, point) / (camera.scale / 4)) || 1;
      for (let step = 0; step <= steps; step++) {
        const hex = camera.placeOf(last.map((start, axis) => start + ((point[axis] - start) * step) / steps));
        if (camera.holds(hex)) hexes.set(String(hex), hex);
      }
      last = point;
      sketch([...hexes.values()].map((hex) => outline(camera, hex)).join(""));
    };
    const drop = (point) => {
      move(point);
      return hexes.size && play({ kind: "paint-hexes", hexes: [...hexes.values()], ...brush() });
    };
    return { move, drop, cancel: () => sketch("") };
  }

  function drawOutline() {
    const corners = [];
    const cancel = () => {
      corners.length = 0;
      sketch("");
    };
    const finish = () =>
      corners.length > 2 ? play({ kind: "add-terrain", area: { ...brush(), polygon: corners.splice(0) } }) : say("An outline needs three corners.");
    function tap(point) {
      // On a small outline a thumb's reach of the first corner would take in the next one too.
      const [first, ...others] = corners.map((corner) => camera.pointOf(corner));
      const reach = Math.min(THUMB_REACH / camera.zoom, ...others.map((corner) => apart(corner, first) / 3));
      if (corners.length > 2 && apart(first, point) < reach) return finish();
      corners.push(camera.placeOf(point));
      sketch(areaOutline(camera, { circle: [...corners[0], 0.4] }) + areaOutline(camera, { polygon: corners }));
    }
    return { tap, finish, cancel };
  }

  return {
    read: { tap: touch },
    touch: { tap: touch, grab: carryCounter },
    counter: {
      grab: carryCounter,
      tap(point) {
        const at = camera.placeOf(point);
        if (!camera.holds(at)) return;
        changeView({ hex: at }, { later: true });
        play({ kind: "add-units", units: { ...brush(), at } });
      },
    },
    move: {
      tap: tryMove,
      grab: carryUnit((unit, to, from) => {
        const { pace = "ground", facing } = unit === board.dataset.chosen ? brush() : {};
        changeView({ ...choose(unit), pace, facing: null }, { later: true });
        const move = { kind: "move", unit, from, to, pace, facing, ask_if_fatal: true };
        return play(move, (refusal) => refusal.reasons && changeView({ to }, { later: true }));
      }),
    },
    place: {
      tap: deploy,
      grab: carryUnit((unit, at) => {
        changeView(choose(unit), { later: true });
        return putDown(unit, at);
      }),
    },
    hexes: { tap: (point) => paintHexes(point).drop(point), grab: paintHexes },
    hexside: {
      tap: (point) => play({ kind: "paint-hexside", between: camera.hexesNear(point).slice(0, 2), ...brush() }),
    },
    "area-rect": drawArea((from, to) => to && { rect: [...from, ...to] }),
    "area-circle": drawArea((from, to) => ({ circle: [...from, to ? tenths(apart(from, to)) : USUAL_RADIUS] })),
    "area-polygon": drawOutline(),
    "area-select": {
      tap: (point) => changeView({ area: areaAt(point)?.dataset.area ?? null }),
      grab(from) {
        const shape = areaAt(from);
        if (!shape) return null;
        const area = camera.table.areas[shape.dataset.area];
        return carry(shape, from, ([east, south]) => {
          changeView({ area: shape.dataset.area }, { later: true });
          return play({ kind: "move-terrain", area, by: [east, -south].map((units) => tenths(units / camera.scale)) });
        });
      },
    },
  }[board.dataset.tool];
}
