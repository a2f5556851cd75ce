// Pan and zoom, and the way from a point on the screen to a place on the table or the map.
// A "point" is in the drawing's own units. A "place" is inches, or a column and a row.

import { thinLabels } from "./labels.js";

const COLUMN = Math.sqrt(3) / 2;
const READABLE = 0.72; // Pixels to the unit at which the drawing's names can be read.
const CLOSEST = 4;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const middleOf = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Camera {
  constructor(board) {
    this.board = board;
    this.read();
    this.frame();
  }

  read() {
    const { hexes, table } = this.board.dataset;
    this.enlarged = null; // The labels of a new drawing have yet to be thinned.
    this.drawing = this.board.querySelector("svg");
    this.scale = Number(this.drawing.dataset.scale);
    this.origin = this.drawing.dataset.origin.split(",").map(Number);
    this.hexes = hexes && JSON.parse(hexes);
    this.table = table && JSON.parse(table);
    if (this.hexes) {
      const { first, columns, rows } = this.hexes;
      const [across, down] = [this.scale * COLUMN, this.scale];
      this.whole = [(first - 1.2) * across, (first - 1) * down, (first + columns + 0.2) * across, (first + rows + 0.5) * down];
    } else {
      const [east, north] = this.pointOf([this.table.width, this.table.depth]);
      this.whole = [this.origin[0] - 48, north - 28, east + 28, this.origin[1] + 48];
    }
  }

  pointOf([a, b]) {
    if (this.hexes) return [a * this.scale * COLUMN, (b + (a & 1 ? 0 : 0.5)) * this.scale];
    return [this.origin[0] + a * this.scale, this.origin[1] - b * this.scale];
  }

  // The hexes around a point, the nearest first.
  hexesNear(point) {
    const [column, row] = [Math.round(point[0] / this.scale / COLUMN), Math.round(point[1] / this.scale)];
    const around = [-1, 0, 1].flatMap((east) => [-1, 0, 1].map((south) => [column + east, row + south]));
    return around.sort((a, b) => apart(this.pointOf(a), point) - apart(this.pointOf(b), point));
  }

  placeOf(point) {
    if (this.hexes) return this.hexesNear(point)[0];
    return [point[0] - this.origin[0], this.origin[1] - point[1]].map((units) => Math.round((units / this.scale) * 10) / 10);
  }

  holds([a, b]) {
    if (this.table) return a >= 0 && b >= 0 && a <= this.table.width && b <= this.table.depth;
    const { first, columns, rows } = this.hexes;
    return a >= first && b >= first && a < first + columns && b < first + rows;
  }

  pointAt({ clientX, clientY }) {
    const { left, top, width, height } = this.drawing.getBoundingClientRect();
    const [x, y] = this.middle;
    return [x + (clientX - left - width / 2) / this.zoom, y + (clientY - top - height / 2) / this.zoom];
  }

  get size() {
    return [this.board.clientWidth, this.board.clientHeight];
  }

  get seen() {
    const [[x, y], [across, down]] = [this.middle, this.size.map((pixels) => pixels / this.zoom / 2)];
    return [x - across, y - down, x + across, y + down];
  }

  sees([x, y]) {
    const [left, top, right, bottom] = this.seen;
    const margin = 24 / this.zoom;
    return x > left + margin && x < right - margin && y > top + margin && y < bottom - margin;
  }

  zoomFor([left, top, right, bottom]) {
    return Math.min(this.size[0] / (right - left), this.size[1] / (bottom - top));
  }

  show(middle = this.middle, zoom = this.zoom) {
    const widest = this.hexes ? Math.max(...this.size) / ((this.hexes.widest - 8) * this.scale * COLUMN) : 0;
    this.zoom = clamp(zoom, Math.min(Math.max(this.zoomFor(this.whole), widest), CLOSEST), CLOSEST);
    this.middle = middle.map((wanted, axis) => {
      const [least, most, half] = [this.whole[axis], this.whole[axis + 2], this.size[axis] / this.zoom / 2];
      return most - least <= 2 * half ? (least + most) / 2 : clamp(wanted, least + half, most - half);
    });
    const [left, top, right, bottom] = this.seen;
    const view = `${left} ${top} ${right - left} ${bottom - top}`;
    for (const svg of this.board.querySelectorAll(":scope > svg")) {
      if (svg.getAttribute("viewBox") !== view) svg.setAttribute("viewBox", view);
    }
    const enlarged = Math.round(clamp(READABLE / this.zoom, 1, 1.6) * 10) / 10;
    if (enlarged !== this.enlarged) thinLabels(this.drawing, enlarged);
    this.board.style.setProperty("--enlarged", (this.enlarged = enlarged));
    this.board.dispatchEvent(new Event("panned", { bubbles: true }));
  }

  zoomBy(factor, about = this.middle) {
    const ratio = this.zoom / clamp(this.zoom * factor, 0, CLOSEST);
    this.show(factor ? about.map((fixed, axis) => fixed + (this.middle[axis] - fixed) * ratio) : about, this.zoom * factor);
  }

  // Close enough to read, but wide enough for the chosen unit and its route; with none, for all the units.
  frame() {
    const all = (selector) => [...this.drawing.querySelectorAll(selector)];
    const subjects = all(".chosen, .route path, .placed");
    // Units that are being deployed need the whole field, and not only the part where others stand.
    const deploying = this.board.dataset.tool === "place" && !this.hexes?.windowed;
    const boxes = (subjects.length || deploying ? subjects : all(".unit")).map((shape) => shape.getBBox());
    const narrow = this.size[0] < 600;
    if (!boxes.length) return this.show(middleOf(this.whole), this.board.dataset.tool !== "counter" ? 0 : narrow ? 0.58 : 0.85);
    const room = this.hexes ? this.scale * 1.4 : 56; // Enough for the ruler beyond the edge where a route ends.
    const box = [
      Math.min(...boxes.map(({ x }) => x)) - room,
      Math.min(...boxes.map(({ y }) => y)) - room,
      Math.max(...boxes.map(({ x, width }) => x + width)) + room,
      Math.max(...boxes.map(({ y, height }) => y + height)) + room,
    ];
    const fitsWhole = this.zoomFor(this.whole) > READABLE * 0.9;
    this.show(middleOf(box), fitsWhole ? 0 : Math.min(this.zoomFor(box), narrow ? READABLE : 1));
  }

  // The columns and rows in view, and `spare` more on each side.
  window(spare) {
    const { first, columns, rows } = this.hexes;
    const [left, top, right, bottom] = this.seen;
    const [[west, north], [east, south]] = [this.placeOf([left, top]), this.placeOf([right, bottom])];
    return [west - spare, north - spare, east + spare, south + spare].map((number, index) =>
      clamp(number, first, first + (index % 2 ? rows : columns) - 1),
    );
  }
}
