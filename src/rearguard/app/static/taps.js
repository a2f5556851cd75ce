// The taps that wait to be sent, and those that were refused. Both outlive the tab.
// Each is an item of its own in the browser's storage, so that two tabs never write over each other's.

import { storageKey } from "./host.js";

// A browser may refuse storage, or run out of it. What it would not take is kept for as long as the tab is.
const unstored = new Map();
export const allStored = () => unstored.size === 0;

function shelf(name) {
  const prefix = storageKey(`${name}:`);
  return {
    put(item) {
      try {
        localStorage.setItem(prefix + item.key, JSON.stringify(item));
      } catch {
        unstored.set(prefix + item.key, item);
      }
    },
    remove({ key }) {
      if (!unstored.delete(prefix + key)) localStorage.removeItem(prefix + key);
    },
    all() {
      const ours = ([key]) => key.startsWith(prefix);
      const stored = storedEntries().filter(ours).map(([key, text]) => [key, JSON.parse(text)]);
      return [...new Map([...stored, ...[...unstored].filter(ours)]).values()].sort((a, b) => a.order - b.order);
    },
  };
}

function storedEntries() {
  try {
    return Object.entries(localStorage);
  } catch {
    return [];
  }
}

export const waiting = shelf("waiting");
export const refused = shelf("refused");
