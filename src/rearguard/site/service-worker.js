// Keeps one whole version of the site, so that it opens with no connection.
// The build writes VERSION, START_PAGE, MANIFEST and FILES (each address with its hash) above this line.
// A new version installs beside the old one, and waits until no page is open or a player asks for it.

const PREFIX = `rearguard ${new URL(registration.scope).pathname} `;
const CACHE = PREFIX + VERSION;
const addresses = new Set(Object.keys(FILES).map((name) => new URL(name, location).href));
// These have no hash in their names, and a host may add to a page, so they travel within this script.
const TEXTS = new Map([
  [new URL("./", location).pathname, [START_PAGE, "text/html; charset=utf-8"]],
  [new URL("index.html", location).pathname, [START_PAGE, "text/html; charset=utf-8"]],
  [new URL("manifest.json", location).pathname, [MANIFEST, "application/manifest+json"]],
]);

// The page has usually just downloaded the file. A host in the middle of an upload fails the hash.
async function download(name) {
  const verified = async (cache) => {
    const response = await fetch(name, { integrity: FILES[name], cache });
    if (!response.ok) throw new Error(`${name} gave status ${response.status}.`);
    return response;
  };
  return verified("force-cache").catch(() => verified("reload"));
}

// Each address holds a hash of its contents, so what an earlier version kept under it is the same file.
async function keep(cache, name) {
  const response = (await caches.match(name)) ?? (await download(name));
  await cache.put(name, response);
}

async function install() {
  const cache = await caches.open(CACHE);
  await Promise.all(Object.keys(FILES).map((name) => keep(cache, name)));
}

async function takeOver() {
  await clients.claim();
  for (const page of await clients.matchAll()) page.postMessage({ version: VERSION });
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  // A still newer version may be installing its own.
  if (!registration.installing) await Promise.all(others.map((name) => caches.delete(name)));
}

// A browser that is short of room may have dropped the file.
async function answer(address) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(address, { ignoreVary: true });
  if (kept) return kept;
  const response = await download(address.slice(registration.scope.length));
  cache.put(address, response.clone()).catch(() => {});
  return response;
}

async function takeOverIfAlone() {
  const open = await clients.matchAll({ includeUncontrolled: true });
  if (open.filter(({ url }) => TEXTS.has(new URL(url).pathname)).length <= 1) await skipWaiting();
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));

addEventListener("message", (event) => {
  if (event.data === "take over") event.waitUntil(skipWaiting());
  if (event.data === "take over if alone") event.waitUntil(takeOverIfAlone());
});

addEventListener("fetch", (event) => {
  const { url } = event.request;
  const [text, type] = TEXTS.get(new URL(url).pathname) ?? [];
  if (text) event.respondWith(new Response(text, { headers: { "Content-Type": type } }));
  else if (addresses.has(url)) event.respondWith(answer(url));
});
