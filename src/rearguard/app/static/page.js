// Keeps the page equal to what the server would draw now. All that is being looked at is in the address.

import { address, setAddress } from "./host.js";
import { morph, morphChildren } from "./morph.js";
import { reach, say } from "./notice.js";
import { PATIENCE_MS, pause, RETRY_MS, untilVisible } from "./outbox.js";

const LONGEST_POLL_MS = 25_000;
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
export const app = document.getElementById("app");

const underWay = new Set();
const shown = new WeakMap();
let drawing = null;
let outdated = false;
let listening = new AbortController();

async function read(url, signal = AbortSignal.timeout(PATIENCE_MS)) {
  const response = await reach(url, { signal });
  return response && response.text().catch(() => null);
}

// The page is busy from a tap until its result is drawn.
export function busyWith(work) {
  underWay.add(work);
  app.ariaBusy = true;
  return work.finally(() => {
    underWay.delete(work);
    if (!underWay.size) app.ariaBusy = null;
  });
}

// Calls that arrive while the page is being fetched share one more fetch.
export function refresh() {
  outdated = true;
  drawing ??= busyWith(drawUntilCurrent().finally(() => (drawing = null)));
  return drawing;
}

async function drawUntilCurrent() {
  while (outdated) {
    outdated = false;
    const asked = address().href;
    const html = await read(asked);
    if (html === null) {
      outdated = true; // `follow` draws it once the connection is back.
      return;
    }
    if (asked !== address().href) continue;
    const fresh = parse(html);
    // What is gone is shown as gone. After any other refusal the page stays as it was.
    const refusal = fresh.querySelector(".refusal:not([data-status='404'])");
    if (refusal || !fresh.getElementById("app")) {
      say(refusal?.textContent.trim() ?? "This page could not be drawn.");
      continue;
    }
    document.title = fresh.title;
    keepingFocus(() => morph(app, fresh.getElementById("app")));
    settle();
  }
}

// A control can go once it is used, as the dice do. The keyboard then goes on from what held it, not from the top.
function keepingFocus(draw) {
  const holders = [];
  for (let node = document.activeElement; node && node !== app; node = node.parentElement) holders.push(node);
  draw();
  const nearest = holders.find((node) => node.isConnected);
  if (!nearest || nearest === holders[0]) return;
  if (!nearest.hasAttribute("tabindex")) nearest.tabIndex = -1;
  nearest.focus({ preventScroll: true });
}

export function settle() {
  const dialog = app.querySelector("dialog");
  if (dialog && !dialog.open && address().searchParams.has("dialog")) dialog.showModal();
  // These show what is saved, whoever changed it, unless the player is typing in one.
  for (const form of app.querySelectorAll("[data-at-once]")) {
    if (!form.querySelector("input:not([type]):focus")) form.reset();
  }
  for (const row of app.querySelectorAll(".choices")) {
    const current = row.querySelector("[aria-current]");
    if (current && shown.get(row) !== current) row.scrollTo(current.offsetLeft - 60, current.offsetTop - 54);
    shown.set(row, current);
  }
  app.querySelectorAll("[data-src]").forEach(fill);
  app.dispatchEvent(new Event("drawn"));
}

// Slow answers, such as odds, arrive in frames of their own. Each frame asks one question at a time.
const frames = new WeakMap();

async function fill(frame) {
  const source = frame.dataset.src;
  const state = frames.get(frame) ?? {};
  frames.set(frame, state);
  frame.ariaBusy = state.source !== source;
  // A frame that holds something marked data-unfinished is asked for again, so a long job comes in slices.
  if (state.busy || (state.source === source && !frame.querySelector("[data-unfinished]"))) return;
  state.busy = true;
  const html = await read(source);
  state.busy = false;
  if (html === null || !frame.isConnected) return;
  state.source = source;
  const fresh = parse(html);
  morphChildren(frame, fresh.querySelector(".refusal") ?? fresh.body);
  fill(frame);
}

// A dialog is a step in the browser's history, so that Back closes it. Closed otherwise, it leaves its step for the next.
let spareStep = false;

export function go(to, { remember = false } = {}) {
  const next = new URL(to, address());
  const opensDialog = next.searchParams.has("dialog") && !address().searchParams.has("dialog");
  setAddress(next, (remember || opensDialog) && !spareStep);
  if (remember || opensDialog) spareStep = opensDialog;
  return refresh();
}

// Changes parts of the address; null removes one. `later` leaves the drawing to a tap that is on its way.
export function changeView(changes, { later = false } = {}) {
  const changed = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) changed.searchParams.delete(name);
    else changed.searchParams.set(name, value);
  }
  setAddress(changed);
  return later || refresh();
}

export async function follow() {
  let seen = app.dataset.stamp;
  while (true) {
    // A hidden tab gives up its connection: browsers allow only six to one server.
    await untilVisible();
    const poll = (listening = new AbortController());
    const timer = setTimeout(() => poll.abort(), LONGEST_POLL_MS);
    const answer = await read(`/api/changes?seen=${seen}`, poll.signal);
    clearTimeout(timer);
    if (answer === null) {
      // The next question is answered at once, which shows that the connection is back.
      seen = "";
      if (!poll.signal.aborted) await pause(RETRY_MS);
      continue;
    }
    seen = JSON.parse(answer).stamp;
    // The answer to our own tap is about to redraw the page anyway.
    await Promise.race([Promise.allSettled(underWay), pause(RETRY_MS)]);
    if (outdated || seen !== app.dataset.stamp) await refresh();
  }
}

for (const waking of ["visibilitychange", "online"]) addEventListener(waking, () => listening.abort());
addEventListener("popstate", () => {
  spareStep = false;
  refresh();
});
