// Sends the player's taps one at a time, in order. A tap waits here until the server has answered it,
// through a lost connection or a reload, and its key makes it count once however often it is sent.

import { complain, reach } from "./notice.js";

export const RETRY_MS = 1000;
export const PATIENCE_MS = 70_000;
const waiting = JSON.parse(sessionStorage.getItem("outbox") ?? "[]");
const listeners = new Map();
let sending = false;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const keep = () => sessionStorage.setItem("outbox", JSON.stringify(waiting));

// randomUUID is missing over plain HTTP, which is what phones at the table use.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export async function answerOf(response) {
  const problems = [{ text: "Something went wrong. The terminal that runs Rearguard says what." }];
  const data = await response.json().catch(() => (response.ok ? {} : { problems }));
  return { ok: response.ok, status: response.status, data };
}

export function send(method, url, body) {
  const key = newKey();
  waiting.push({ method, url, body, key });
  keep();
  return new Promise((resolve) => {
    listeners.set(key, resolve);
    flush();
  });
}

export async function flush() {
  if (sending) return;
  sending = true;
  while (waiting.length) {
    const { method, url, body, key } = waiting[0];
    const response = await reach(url, {
      method,
      headers: { "Content-Type": "application/json", "Idempotency-Key": key },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response === null) {
      await pause(RETRY_MS);
      continue;
    }
    const answer = await answerOf(response);
    waiting.shift();
    keep();
    if (listeners.has(key)) listeners.get(key)(answer);
    else if (!answer.ok) complain(answer.data.problems); // It was tapped before a reload.
    listeners.delete(key);
  }
  sending = false;
}
