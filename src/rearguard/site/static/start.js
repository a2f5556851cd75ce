// Shows how the start is going, draws the first page, and says how safely battles are kept.

import { app, refresh } from "../page.js";
import { address, setAddress } from "./host.js";
import "./links.js";
import { keepOffline } from "./offline.js";
import { EMPTY_STAMP, lastPage, storedStamp } from "./storage.js";
import { starting } from "./workers.js";

const notice = document.getElementById("starting");
const failure = document.getElementById("start-failed");
const reveal = () => document.documentElement.classList.add("drawn");

// The first page has a sentence for each of these states, and shows those that hold.
const states = new Set();

function showStates() {
  for (const sentence of app.querySelectorAll("[data-when]")) sentence.hidden = !states.has(sentence.dataset.when);
}

function note(state, ...others) {
  others.forEach((other) => states.delete(other));
  states.add(state);
  showStates();
}

let keeping;
const keepForOffline = () => (keeping ??= keepOffline().then((kept) => note(kept ? "offline" : "online-only")));

async function notePersistence(method) {
  const granted = await navigator.storage?.[method]?.().catch(() => false);
  note(granted ? "persistent" : "evictable", "persistent", "evictable");
}

const say = (words) => (notice.firstChild.textContent = words);
let waitingWords = notice.firstChild.textContent;

function showProgress({ downloaded, pythonRuns }) {
  const downloading = downloaded < 1 && !navigator.serviceWorker?.controller;
  say(downloading ? `Downloading Rearguard: ${Math.floor(downloaded * 100)}%` : waitingWords);
  notice.querySelector("progress").value = pythonRuns ? 0.85 : 0.6 * downloaded;
  // The service worker waits for this, so that it finds the packs downloaded and does not fetch them again.
  if (!downloading) keepForOffline();
}

function showFailure(message) {
  notice.hidden = true;
  failure.hidden = false;
  failure.firstChild.textContent = `${message} Your battles are kept.`;
  failure.querySelector("button").onclick = () => location.reload();
  keepForOffline(); // A new version may mend it.
}

starting.addEventListener("progress", ({ detail }) => showProgress(detail));
starting.addEventListener("failed", ({ detail }) => showFailure(detail));
starting.addEventListener("ready", () => {
  notice.hidden = true;
  keepForOffline();
});

app.addEventListener("drawn", showStates);
// Some browsers put the question to the player, so it waits until there is something to keep.
addEventListener("saved", () => notePersistence("persist"), { once: true });
notePersistence("persisted");

// The installed app opens at "?resume", and goes back to where the player was.
async function drawFirstPage() {
  if (location.search === "?resume" && !location.hash) setAddress((await lastPage().catch(() => null))?.address ?? "/");
  if (address().pathname === "/") reveal();
  if ((await storedStamp().catch(() => EMPTY_STAMP)) !== EMPTY_STAMP) say((waitingWords = "Opening your battles…"));
  await refresh();
  reveal();
}

drawFirstPage();
