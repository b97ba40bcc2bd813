// Makes out/ from pyodide/ and wheels/, in the current folder. Bytecode must come from the Python that will run it.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";

const { loadPyodide } = await import(pathToFileURL("pyodide/pyodide.mjs"));
// No source is shipped, so a traceback has no use for column numbers, which would add a third to the download.
const python = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
const { FS } = python;
for (const [at, root] of [["/work", process.cwd()], ["/recipe", import.meta.dirname]]) {
  FS.mkdir(at);
  FS.mount(FS.filesystems.NODEFS, { root }, at);
}
mkdirSync("plain");
python.runPython("import runpy; runpy.run_path('/recipe/packing.py', run_name='__main__'); None");

// Quality 11 would save 4% more, and take twice as long.
const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
mkdirSync("out");
await Promise.all(
  readdirSync("plain").map(async (name) => {
    writeFileSync(`out/${name}.br`, await promisify(brotliCompress)(readFileSync(`plain/${name}`), { params }));
  }),
);
