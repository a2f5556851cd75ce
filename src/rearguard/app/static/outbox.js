// Sends the player's taps one at a time, in order. A tap waits until it has been answered, through a lost
// connection or a closed tab, and its key makes it count once however often it is sent.

import { reach, showRefusals, showWaiting } from "./notice.js";
import { refused, waiting } from "./taps.js";

export const RETRY_MS = 1000;
export const PATIENCE_MS = 70_000;
const TAP_PATIENCE_MS = 15_000;
const KEYS_KEPT = 200;

// The taps of this tab, each with who waits for its answer. Another tab may have sent it, but cannot tell them.
const ours = new Map();
const recentKeys = [];
let sending = false;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// randomUUID is missing over plain HTTP, which is what phones at the table use.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// The keys of what this browser has sent lately or is about to, which are therefore no news to it.
export const ownKeys = () => [...new Set([...recentKeys, ...waiting.all().map(({ key }) => key)])].slice(-KEYS_KEPT);

// The taps that wait to go to a battle's events, oldest first, but for those that a waiting undo takes back.
export function waitingEvents(url) {
  const taps = waiting.all();
  const undone = new Set(taps.map(({ body }) => body.of));
  return taps.filter((tap) => tap.url === url && !undone.has(tap.key));
}

export async function answerOf(response) {
  const problems = [{ text: "Something went wrong in Rearguard." }];
  const data = await response.json().catch(() => (response.ok ? {} : { problems }));
  return { ok: response.ok, status: response.status, data };
}

// `label` names the tap to the player. The answer has the `tap`, and says whether that was `late`.
export function send(method, url, body, label) {
  // The clock may be set back, so the order does not rest on it alone.
  const order = Math.max(Date.now(), (waiting.all().at(-1)?.order ?? 0) + 1);
  const tap = { method, url, body, label, key: newKey(), order };
  waiting.put(tap);
  return new Promise((resolve) => {
    ours.set(tap.key, { tap, resolve });
    flush();
  });
}

export function keepRefusal(tap, problems) {
  refused.put({ key: tap.key, order: tap.order, label: tap.label, cause: problems.map(({ cause, text }) => cause ?? text).join(" ") });
  showRefusals();
}

const nextTap = () => [...waiting.all(), ...[...ours.values()].map(({ tap }) => tap)].sort((a, b) => a.order - b.order)[0];

export async function flush() {
  showWaiting();
  if (sending) return;
  sending = true;
  for (let tap = nextTap(); tap; tap = nextTap()) {
    const answer = await deliver(tap);
    waiting.remove(tap);
    recentKeys.push(tap.key);
    if (ours.has(tap.key)) ours.get(tap.key).resolve(answer);
    else if (answer.data.problems) keepRefusal(tap, answer.data.problems);
    ours.delete(tap.key);
    showWaiting();
  }
  sending = false;
}

async function deliver(tap) {
  let { body } = tap;
  let late = false;
  // A tap that was refused must not count after all, just because a second tab sends it again.
  while (!refused.all().some(({ key }) => key === tap.key)) {
    const response = await reach(tap.url, {
      method: tap.method,
      headers: { "Content-Type": "application/json", "Idempotency-Key": tap.key },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TAP_PATIENCE_MS),
    });
    if (response === null) {
      late = true;
      await pause(RETRY_MS);
      continue;
    }
    const answer = await answerOf(response);
    if (!answer.data.question) return { ...answer, tap, late };
    if (!confirm(answer.data.question)) break;
    body = { ...body, ...answer.data.if_agreed };
  }
  return { ok: false, data: {}, tap, late };
}

// Another tab has added a tap, or sent one. If that tab is closed, this one takes over.
addEventListener("storage", () => {
  showWaiting();
  showRefusals();
});
setInterval(() => waiting.all()[0]?.order < Date.now() - 2 * RETRY_MS && flush(), RETRY_MS);
