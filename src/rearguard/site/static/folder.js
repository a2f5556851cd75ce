// Python's own copy of the data folder, which is in memory, kept equal to the one in the browser's storage.

import { BLOCK_BYTES, readSince, save } from "./storage.js";

export const FOLDER = "/data";

function sameBytes(one, other) {
  if (one.length !== other.length) return false;
  for (let index = 0; index < one.length; index++) if (one[index] !== other[index]) return false;
  return true;
}

function changedBlocks(before, after) {
  const blocks = new Map();
  for (let start = 0; start < after.length; start += BLOCK_BYTES) {
    const end = start + BLOCK_BYTES;
    if (!sameBytes(before.subarray(start, end), after.subarray(start, end))) {
      blocks.set(start / BLOCK_BYTES, after.slice(start, end));
    }
  }
  return blocks;
}

export class Folder {
  #FS;
  #listing = null;
  // Each file's bytes as they are stored, and the time that it was given then. A write changes that time.
  #stored = new Map();
  #clock = 0;

  constructor(FS) {
    this.#FS = FS;
    FS.mkdirTree(FOLDER);
  }

  get stamp() {
    return this.#listing.stamp;
  }

  // Takes in what other tabs and workers have saved.
  async catchUp() {
    const { listing, changed } = await readSince(this.#listing);
    for (const name of this.#names()) {
      if (listing.files.has(name)) continue;
      this.#FS.unlink(`${FOLDER}/${name}`);
      this.#stored.delete(name);
    }
    for (const [name, bytes] of changed) {
      this.#FS.writeFile(`${FOLDER}/${name}`, bytes);
      this.#markStored(name, bytes);
    }
    this.#listing = listing;
  }

  // Stores what Python has written. It gives false if someone else saved first.
  async save() {
    const names = this.#names();
    const changed = new Map([...this.#stored.keys()].filter((name) => !names.includes(name)).map((name) => [name, null]));
    const written = new Map();
    for (const name of names) {
      const stored = this.#stored.get(name);
      if (Number(this.#FS.stat(`${FOLDER}/${name}`).mtime) === stored?.time) continue;
      const bytes = this.#FS.readFile(`${FOLDER}/${name}`);
      const blocks = changedBlocks(stored?.bytes ?? new Uint8Array(), bytes);
      if (blocks.size || bytes.length !== stored?.bytes.length) changed.set(name, { size: bytes.length, blocks });
      written.set(name, bytes);
    }
    const listing = changed.size ? await save(this.#listing, changed) : this.#listing;
    if (!listing) return false;
    for (const [name, file] of changed) if (!file) this.#stored.delete(name);
    for (const [name, bytes] of written) this.#markStored(name, bytes);
    this.#listing = listing;
    return true;
  }

  // Drops what could not be saved. The next catching up reads everything again.
  forget() {
    this.#listing = null;
    this.#stored.clear();
  }

  #names() {
    return this.#FS.readdir(FOLDER).filter((name) => name !== "." && name !== "..");
  }

  #markStored(name, bytes) {
    const time = (this.#clock += 1000);
    this.#FS.utime(`${FOLDER}/${name}`, time, time);
    this.#stored.set(name, { bytes, time });
  }
}
