// Keeps the site for use with no connection, and moves on to a new version of it.

import { SITE } from "./storage.js";
import { VERSION } from "./version.js";

const notice = document.getElementById("new-version");
const [useNow, later] = notice.querySelectorAll("button");
let touched = false;
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (touched = true), { once: true });

const reaches = (worker, ...states) =>
  new Promise((resolve) => {
    const check = () => [...states, "redundant"].includes(worker.state) && resolve(worker.state !== "redundant");
    worker.addEventListener("statechange", check);
    check();
  });

// A player who has only just opened the site gets the new version at once. One who is playing is asked.
async function offer(registration, worker) {
  if (!worker || !registration.active || !(await reaches(worker, "installed"))) return;
  if (!touched) worker.postMessage("take over if alone");
  useNow.onclick = () => worker.postMessage("take over");
  later.onclick = () => (notice.hidden = true);
  notice.hidden = false;
  worker.addEventListener("statechange", () => (notice.hidden = true));
}

// Gives whether the site will now open with no connection.
export async function keepOffline() {
  if (!navigator.serviceWorker) return false;
  // No page goes on with files that the new version has just deleted.
  navigator.serviceWorker.onmessage = ({ data }) => data.version === VERSION || location.reload();
  const address = new URL("service-worker.js", SITE);
  const registration = await navigator.serviceWorker.register(address).catch(() => null);
  if (!registration) return Boolean(navigator.serviceWorker.controller);

  offer(registration, registration.installing ?? registration.waiting);
  registration.addEventListener("updatefound", () => offer(registration, registration.installing));
  // An installed app can stay open for weeks, and browsers look for a new version only when a page loads.
  const lookForNew = () => document.hidden || registration.update().catch(() => {});
  addEventListener("visibilitychange", lookForNew);
  lookForNew();
  return reaches(registration.active ?? registration.waiting ?? registration.installing, "activated");
}
