// Starts Pyodide from the site's own packs.

import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";
import { NAME, SITE } from "./storage.js";
import { PACKS, PYODIDE, STANDARD_LIBRARY, VERSION } from "./version.js";

const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...new Array(18).fill(0)]);
const NEWLINE = 10;
const fetch = self.fetch.bind(self); // The worker's own is replaced below.

// On a first visit this saves the service worker a second download. Where it fails, that one fetches its own.
async function keep(address, response) {
  const cache = await caches.open(`${NAME} ${VERSION}`);
  await cache.put(address, response);
}

// The packs are gzip files under another ending, so that no host has to compress them, and none unpacks them.
async function download(pack, received) {
  const address = new URL(pack.address, SITE);
  const kept = await self.caches?.match(address).catch(() => null);
  const response = kept ?? (await fetch(address));
  if (!response.ok) throw new Error(`${address} gave status ${response.status}.`);
  const copy = kept ? null : response.clone();
  const counter = new TransformStream({
    transform(chunk, stream) {
      received(chunk.length);
      stream.enqueue(chunk);
    },
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  // Unpacking checks gzip's own checksum, so nothing damaged is kept.
  const bytes = new Uint8Array(await new Response(unpacked).arrayBuffer());
  if (copy) await keep(address, copy).catch(() => {});
  return bytes;
}

// A pack is a line of JSON with each file's path and size, and then the files.
function install(FS, pack) {
  let start = pack.indexOf(NEWLINE) + 1;
  const index = JSON.parse(new TextDecoder().decode(pack.subarray(0, start)));
  const folderOf = (path) => path.slice(0, path.lastIndexOf("/"));
  for (const folder of new Set(index.map(([path]) => folderOf(path)))) FS.mkdirTree(folder);
  for (const [path, size] of index) {
    FS.writeFile(path, pack.subarray(start, start + size), { canOwn: true });
    start += size;
  }
}

// `progress` is called with the share that has been downloaded, which is 1 only once all is kept.
export async function startPython(progress) {
  const total = PACKS.runtime.size + PACKS.libraries.size + PACKS.app.size;
  let done = 0;
  const received = (bytes) => progress(Math.min((done += bytes) / total, 0.99));
  const [runtime, ...packs] = [PACKS.runtime, PACKS.libraries, PACKS.app].map((pack) => download(pack, received));

  // Pyodide cannot be handed these two files, so its fetches of them are answered here.
  const answers = {
    "pyodide.asm.wasm": async () => new Response(await runtime, { headers: { "Content-Type": "application/wasm" } }),
    "python_stdlib.zip": async () => new Response(EMPTY_ZIP),
  };
  self.fetch = (address) => answers[String(address).split("/").at(-1)]();

  // Pyodide would wait for ever after a download that failed, or a runtime that the browser refused.
  return new Promise((resolve, reject) => {
    Promise.all([runtime, ...packs]).then(() => progress(1), reject);
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (...parts) => {
      const instance = instantiate(...parts);
      instance.catch(reject);
      return instance;
    };
    loadPyodide({
      indexURL: new URL(".", import.meta.url).href,
      createPyodideModule,
      stderr: (line) => console.error(line),
      lockFileContents: { info: PYODIDE, packages: {} },
      env: { PYTHONPATH: `/app:${STANDARD_LIBRARY}` },
      fsInit: async (FS) => (await Promise.all(packs)).forEach((pack) => install(FS, pack)),
    }).then(resolve, reject);
  });
}
