// Starts Python in a module worker, with the app imported. `runtime` and `code` are URL prefixes, from app_files().
import { findSnapshot, keepSnapshot, slotsIn } from "./snapshot.js";

const EXTENSIONS = ["numpy._core._multiarray_umath", "numpy.linalg._umath_linalg"];

export async function startPython({ runtime, code }) {
  const snapshot = await findSnapshot(runtime + code);
  if (snapshot) {
    try {
      const python = await load(runtime, code, { _loadSnapshot: snapshot.head }, snapshot.restore);
      python.pyimport("mobile_app.web.preloading").wake();
      return python;
    } catch (error) {
      console.warn("Starting without the snapshot:", error);
    }
  }
  let slots;
  const python = await load(runtime, code, { _makeSnapshot: true }, (module) => (slots = slotsIn(module)));
  python.runPython("import sys; sys.path.insert(0, '/app'); from mobile_app.web.preloading import preload; preload()");
  keepSnapshot(runtime + code, python, slots);
  return python;
}

async function load(runtime, code, options, onceLinked) {
  const indexURL = new URL(runtime, location.href).href;
  const [{ loadPyodide }, { default: create }] = await Promise.all([import(`${indexURL}pyodide.mjs`), import(`${indexURL}pyodide.asm.mjs`)]);
  const linked = Object.fromEntries(EXTENSIONS.map((name) => [`/lib/${name}.so`, `${indexURL}${name}.wasm`]));
  const loading = loadPyodide({
    ...options,
    indexURL,
    lockFileURL: `${indexURL}packages.json`,
    stdLibURL: `${indexURL}packages.json`, // any small file: Pyodide would hold two copies of the real one
    // Linked before Python starts, numpy lands at the same addresses each time, as a snapshot needs.
    async createPyodideModule(settings) {
      const library = await download(`${indexURL}library.zip`);
      const module = await create(
        Object.assign(settings, {
          dynamicLibraries: Object.keys(linked),
          locateFile: (path) => linked[path] ?? indexURL + path,
          onRuntimeInitialized() {
            settings.FS.writeFile("/lib/python314.zip", new Uint8Array(library), { canOwn: true });
            for (const path in linked) settings.FS.writeFile(path, ""); // so that Python finds them
          },
        }),
      );
      await onceLinked(module);
      return module;
    },
  });
  const [python, app] = await Promise.all([orItsFailure(loading), download(`${code}app.zip`)]);
  python.unpackArchive(app, "zip", { extractDir: "/app" });
  return python;
}

// If a browser refuses one of its WebAssembly files, Pyodide would wait for ever.
async function orItsFailure(loading) {
  const { instantiateStreaming } = WebAssembly;
  try {
    return await new Promise((resolve, reject) => {
      self.onunhandledrejection = ({ reason }) => reject(reason);
      WebAssembly.instantiateStreaming = (...given) => instantiateStreaming(...given).catch((error) => (reject(error), Promise.reject(error)));
      loading.then(resolve, reject);
    });
  } finally {
    self.onunhandledrejection = null;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.arrayBuffer();
}
