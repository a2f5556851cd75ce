// The site's own host.js. The app's address lives after the "#", so that every page is the same file to
// the host, and going to another page never starts Python again.

import { changes, keepPage, lastPage, NAME, SITE, storedStamp } from "./storage.js";
import { HEAVY_ROUTES, VERSION } from "./version.js";
import { ask, isReady } from "./workers.js";

const LONGEST_WAIT_MS = 20_000;
const HEAVY = new RegExp(`^(${HEAVY_ROUTES.join("|")})$`);
const ICON = new URL("../icon.svg", import.meta.url).pathname;
const app = document.getElementById("app");

const withinApp = ({ pathname, search }) => pathname + search;
export const storageKey = (name) => `${NAME} ${name}`;
export const linkTo = (to) => `${SITE.href}#${withinApp(new URL(to, address()))}`;

export function address() {
  const within = location.hash.startsWith("#/") ? location.hash.slice(1) : "/";
  return new URL(location.origin + within);
}

export function setAddress(to, remember = false) {
  history[remember ? "pushState" : "replaceState"](null, "", linkTo(to));
}

export async function visit(to) {
  setAddress(to, true);
  app.addEventListener("drawn", () => scrollTo(0, 0), { once: true });
  // To the page scripts this is a step through history, after which they forget the page before.
  dispatchEvent(new PopStateEvent("popstate"));
  // page.js imports this file, and so cannot be imported at its top.
  await (await import("../page.js")).refresh();
}

const currentStamp = () => storedStamp().catch(() => "");

// It answers as the server's /api/changes does, as soon as any tab has saved something.
async function waitForChange(seen, signal) {
  const listening = new AbortController();
  const woken = new Promise((resolve, reject) => {
    changes.addEventListener("message", resolve, { signal: listening.signal });
    signal.addEventListener("abort", () => reject(signal.reason), { signal: listening.signal });
    setTimeout(resolve, LONGEST_WAIT_MS);
  });
  try {
    await Promise.race([woken, currentStamp().then((stamp) => stamp !== seen || woken)]);
    return new Response(JSON.stringify({ stamp: await currentStamp() }));
  } finally {
    listening.abort();
  }
}

// A worker that was stopped cannot word its own refusal.
function refusal(path, text) {
  const note = Object.assign(document.createElement("p"), { className: "refusal note bad", textContent: text });
  const body = path.startsWith("/api/") ? JSON.stringify({ problems: [{ text, cause: text }] }) : note.outerHTML;
  return { status: 422, body };
}

// While Python starts, the last page that was drawn is shown again if nothing has been saved since.
async function keptReply(asked) {
  const kept = await lastPage().catch(() => null);
  const fits = kept?.version === VERSION && kept.address === asked.address;
  return fits && kept.reply.stamp === (await currentStamp()) ? kept.reply : null;
}

let drawnPath = "/";

function page(asked, reply) {
  let html = typeof reply.body === "string" ? reply.body : new TextDecoder().decode(reply.body);
  const { pathname } = address();
  if (pathname !== drawnPath && asked.address === withinApp(address())) {
    // Another page must inherit no half-typed form or zoom, so this keeps the two from being matched up.
    app.querySelector("main").dataset.key = "left";
    // The page scripts answer a refusal by staying on the page, but on arrival there is none to stay on.
    if (reply.status !== 200) html = html.replace('<div class="refusal ', '<div class="');
    drawnPath = pathname;
  }
  if (reply.status === 200) keepPage({ version: VERSION, address: asked.address, reply }).catch(() => {});
  return new Response(html.replace('<img src="/favicon.ico"', `<img src="${ICON}"`), reply);
}

const isFramed = (to) => [...app.querySelectorAll("[data-src]")].some((frame) => frame.dataset.src === to);

// There is no connection to lose, so a request has no time limit but the workers' own.
export async function request(to, { method = "GET", headers, body, signal } = {}) {
  const url = new URL(to, address());
  if (url.pathname === "/api/changes") return waitForChange(url.searchParams.get("seen"), signal);
  const upload = body instanceof FormData;
  const asked = {
    method,
    address: withinApp(url),
    key: new Headers(headers).get("Idempotency-Key") ?? "",
    body: upload ? "" : (body ?? ""),
    files: upload ? body.getAll("files") : [],
  };
  const isPage = method === "GET" && asked.address === withinApp(address());
  const kept = isPage && !isReady() && (await keptReply(asked));
  if (kept) return page(asked, kept);

  const kind = HEAVY.test(`${method} ${url.pathname}`) ? "long" : isPage ? "page" : "tap";
  const wanted = isFramed(to) ? () => isFramed(to) : () => true;
  const reply = await ask(asked, kind, wanted).catch((error) => refusal(url.pathname, error.message));
  if (reply === null) return new Response("");
  if (method !== "GET" && reply.status < 300) dispatchEvent(new Event("saved"));
  return isPage ? page(asked, reply) : new Response(reply.status === 204 ? null : reply.body, reply);
}
