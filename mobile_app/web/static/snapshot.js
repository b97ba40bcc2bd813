// Python's memory once the app is imported, so that a later start skips the imports. It is taken before the app's
// folder is mounted, so it holds nothing of any student. It only saves time: the app starts without it.
const CACHE = "cinq-snapshot";
const CHUNK = 1 << 19; // bytes

// Pyodide lays itself out by what the browser can do, so an updated browser takes a new snapshot.
const address = (version) => `/snapshot?${new URLSearchParams({ version, browser: navigator.userAgent })}`;

export const slotsIn = (module) => module.wasmTable.length - module.freeTableIndexes.length;

export const dropSnapshot = async () => self.caches?.delete(CACHE).catch(() => {});

// The parts of the memory that are in use: what lies under the stack, and from the stack's top to the heap's end.
const spansIn = (module) => [[0, module.___stack_low], [module._emscripten_stack_get_current(), module._sbrk(0)]];

// An ordinary reader makes a new buffer for each chunk, and together they are a second copy until garbage is collected.
function readerOf(body) {
  try {
    return body.getReader({ mode: "byob" });
  } catch {
    return body.getReader(); // the browser has no other
  }
}

export async function findSnapshot(version) {
  const kept = await self.caches?.match(address(version), { cacheName: CACHE }).catch(() => {});
  if (!kept) return null;
  const { head, size, spans, slots } = JSON.parse(kept.headers.get("Layout"));
  // It goes straight into Python's memory, and Pyodide is given only the head, so that there is never a second copy.
  async function restore(module) {
    if (slotsIn(module) !== slots) throw new Error("The functions are laid out differently.");
    if (size > module.HEAPU8.length) module.growMemory(size);
    const reader = readerOf(kept.body);
    let unread = new Uint8Array(new ArrayBuffer(CHUNK), 0, 0);
    for (let [at, end] of spans) {
      while (at < end) {
        if (!unread.length) unread = (await reader.read(new Uint8Array(unread.buffer))).value;
        if (!unread?.length) throw new Error("It is cut short.");
        const count = Math.min(unread.length, end - at);
        module.HEAPU8.set(unread.subarray(0, count), at);
        [unread, at] = [unread.subarray(count), at + count];
      }
    }
  }
  return { head: new Uint8Array(head), restore };
}

// `slots` is how many functions were in the table before Python started. A snapshot cannot hold any that came later.
export async function keepSnapshot(version, python, slots) {
  try {
    const module = python._module;
    if (slotsIn(module) !== slots) throw new Error("An import has added to the table of functions.");
    const [head, spans] = [[...headOf(python)], spansIn(module)];
    const Layout = JSON.stringify({ head, size: module.HEAPU8.length, spans, slots });
    const memory = new Blob(spans.map((span) => module.HEAPU8.subarray(...span))); // before anything else can run
    await dropSnapshot();
    await (await caches.open(CACHE)).put(address(version), new Response(memory, { headers: { Layout } }));
  } catch (error) {
    console.warn("No snapshot was kept:", error);
  }
}

function headOf(python) {
  const { HEAP8 } = python._module;
  try {
    python._module.HEAP8 = new Int8Array();
    return python.makeMemorySnapshot();
  } finally {
    python._module.HEAP8 = HEAP8;
  }
}
