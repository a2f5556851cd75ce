// Two workers, each with the whole app. The first is kept for taps, and long work runs in the second.

import { LONGEST_JOB_SECONDS } from "./version.js";

// A tap waits this long for the first worker, whose memory is fresher, before it takes the second.
const TAP_PATIENCE_MS = 40;
// Work that nobody wants any more may run on for about as long as a new worker takes to start.
const UNWANTED_MS = 3000;

// It fires "progress" while the first worker downloads, and then "ready" or "failed".
export const starting = new EventTarget();
const workers = [];
const waiting = [];
let lastPage = { method: "GET", address: "/", key: "", body: "", files: [] };
let cannotStart = false;
let everReady = false;
let warmingFails = false;

export const isReady = () => everReady;
const announce = (type, detail) => starting.dispatchEvent(new CustomEvent(type, { detail }));

class AppWorker {
  ready = false;
  warm = false;
  job = null;
  #timer;
  #thread = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

  constructor() {
    this.#thread.onerror = (error) => this.#failed(error.message ?? "One of its files could not be loaded.");
    this.#thread.onmessage = ({ data }) => {
      if (data.failed !== undefined) this.#failed(data.failed);
      else if (data.reply) this.#finished(data.reply);
      else if (data.ready) this.#started();
      else if (!everReady) announce("progress", data.progress);
    };
  }

  get idle() {
    return this.ready && !this.job;
  }

  run(job) {
    this.job = job;
    this.#thread.postMessage({ request: job.request, warmUp: job.warmUp });
    const cause = `This was stopped after ${LONGEST_JOB_SECONDS} seconds. The command line has no such limit.`;
    // It counts checks and not the clock, which runs on while a phone sleeps.
    let elapsed = 0;
    const check = () => {
      elapsed += UNWANTED_MS;
      if (!job.wanted()) this.#stop(() => job.resolve(null));
      else if (elapsed >= LONGEST_JOB_SECONDS * 1000) this.#stop(() => job.reject(new Error(cause)));
    };
    this.#timer = setInterval(check, UNWANTED_MS);
  }

  // Python cannot be interrupted, so its worker is ended and another is started when one is needed.
  #stop(settleJob) {
    clearInterval(this.#timer);
    this.#thread.terminate();
    workers.splice(workers.indexOf(this), 1);
    if (this.ready) cannotStart = false; // The memory that it frees may be enough for another.
    settleJob();
    assign();
  }

  #started() {
    this.ready = true;
    if (!everReady) {
      everReady = true;
      announce("ready");
    }
    assign();
  }

  #finished(reply) {
    clearInterval(this.#timer);
    this.job.resolve(reply);
    this.job = null;
    assign();
  }

  #failed(message) {
    if (this.ready) console.error(message);
    else cannotStart = true;
    // With no worker left, taps stay unanswered, and so stay in the page's outbox for the next start.
    if (cannotStart && workers.length === 1) announce("failed", `Rearguard could not start: ${message}`);
    this.#stop(() => this.job?.reject(new Error("Something went wrong in Rearguard. The device may be short of memory.")));
  }
}

// The second worker loads the route planner and draws the page in view, and then changes places with the first.
function warmUp(worker) {
  const done = () => {
    worker.warm = true;
    workers.sort((one, other) => other.warm - one.warm);
  };
  worker.run({ request: lastPage, warmUp: true, wanted: () => true, resolve: done, reject: () => (warmingFails = true) });
}

function workerFor(job) {
  const [first, second] = workers;
  // Where a second worker cannot be started, long work has to share the first.
  if (job.long && !cannotStart) return second?.idle ? second : null;
  if (first?.idle) return first;
  return job.impatient && second?.idle ? second : null;
}

function assign() {
  if (!cannotStart && workers.length < 2 && workers.every((worker) => worker.ready)) workers.push(new AppWorker());
  for (const job of waiting.splice(0)) {
    const worker = workerFor(job);
    if (!job.wanted()) job.resolve(null);
    else if (worker) worker.run(job);
    else waiting.push(job);
  }
  const second = workers[1];
  if (second?.idle && !second.warm && !warmingFails) warmUp(second);
}

// `kind` is "page", "long" or "tap". The answer is null if the work was dropped as no longer `wanted`.
export function ask(request, kind, wanted) {
  if (kind === "page") lastPage = request;
  return new Promise((resolve, reject) => {
    const job = { request, long: kind === "long", wanted, resolve, reject };
    waiting.push(job);
    setTimeout(() => {
      job.impatient = true;
      assign();
    }, TAP_PATIENCE_MS);
    assign();
  });
}

assign();
