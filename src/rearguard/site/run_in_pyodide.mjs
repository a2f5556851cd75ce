// node run_in_pyodide.mjs RUNTIME MOUNTS SCRIPT FUNCTION
// Calls a function of a Python script in Pyodide. MOUNTS is JSON: the folder to be seen at each place.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, mounts, script, job] = process.argv.slice(2);
try {
  const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
  // A fixed seed makes the same sources give the same bytecode, which is much smaller without column numbers.
  const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
  const pyodide = await loadPyodide({ indexURL: runtime, env });
  for (const [place, root] of Object.entries(JSON.parse(mounts))) {
    pyodide.FS.mkdirTree(place);
    pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root }, place);
  }
  pyodide.runPython(`${readFileSync(script, "utf8")}\n${job}()`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
