// Starts Python in a module worker. `runtime` and `code` are URL prefixes, from the server's app_files().

const EXTENSIONS = ["numpy._core._multiarray_umath", "numpy.linalg._umath_linalg"];

async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.arrayBuffer();
}

export async function startPython({ runtime, code }) {
  const indexURL = new URL(runtime, location.href).href;
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const [python, app, ...extensions] = await Promise.all([
    loadPyodide({ indexURL, stdLibURL: `${indexURL}library.zip`, lockFileURL: `${indexURL}packages.json` }),
    download(`${code}app.zip`),
    ...EXTENSIONS.map((name) => download(`${indexURL}${name}.wasm`)),
  ]);
  EXTENSIONS.forEach((name, n) => python.FS.writeFile(`/lib/${name}.so`, new Uint8Array(extensions[n]), { canOwn: true }));
  python.unpackArchive(app, "zip", { extractDir: "/app" });
  python.runPython("import sys; sys.path.insert(0, '/app')");
  return python;
}
