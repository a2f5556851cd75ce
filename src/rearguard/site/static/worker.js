// One copy of the app, answering one request at a time. No answer leaves before what it wrote is stored.

import { Folder, FOLDER } from "./folder.js";
import { startPython } from "./python.js";
import { SITE } from "./storage.js";
import { LARGEST_UPLOAD } from "./version.js";

async function start() {
  const pyodide = await startPython((share) => postMessage({ progress: { downloaded: share } }));
  postMessage({ progress: { downloaded: 1, pythonRuns: true } });
  // Importing makes many lasting objects and few cycles, so collecting often is waste.
  pyodide.pyimport("gc").set_threshold(50_000);
  const bridge = pyodide.pyimport("rearguard.site.in_browser").Bridge(FOLDER, SITE.href);
  return { bridge, folder: new Folder(pyodide.FS) };
}

function fromPython(reply) {
  const [status, headers, body] = reply.toJs({ dict_converter: Object.fromEntries });
  reply.destroy();
  return { status, headers, body };
}

// One byte past the limit is enough for Python to refuse it.
async function contents(files) {
  const read = [];
  let room = LARGEST_UPLOAD + 1;
  for (const file of files) {
    const bytes = new Uint8Array(await file.slice(0, room).arrayBuffer());
    room -= bytes.length;
    read.push([file.name, bytes]);
  }
  return read;
}

async function answer({ bridge, folder }, request) {
  const files = await contents(request.files);
  while (true) {
    try {
      await folder.catchUp();
      const reply = fromPython(bridge.answer(request, files, folder.stamp));
      if (await folder.save()) return { ...reply, stamp: folder.stamp };
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      folder.forget();
      bridge.app.forget();
      return fromPython(bridge.refuse_for_storage(request.address, error.name));
    }
    // Another tab saved first, so the request is answered again on top of what that one did.
    folder.forget();
    bridge.app.forget();
  }
}

const report = (error) => postMessage({ failed: String(error.message ?? error) });
const started = start();
started.then(() => postMessage({ ready: true }), report);

onmessage = async ({ data: { request, warmUp } }) => {
  try {
    const running = await started;
    const reply = await answer(running, request);
    if (warmUp) running.bridge.app.warm_up();
    postMessage({ reply });
  } catch (error) {
    report(error);
  }
};
