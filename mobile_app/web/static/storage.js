// Keeps a folder of Pyodide's in IndexedDB, which every browser has. `keep` writes the blocks that have changed in one
// transaction, so a killed tab leaves the folder as it was at some call of it, never between two.
const BLOCK = 8192;
const BATCH = 128; // blocks

export class TakenOver extends Error {}

const result = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));
const committed = (transaction) =>
  new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: () => reject(transaction.error) }));
const blocksOf = (id, from = 0) => IDBKeyRange.bound([id, from], [id, Infinity]);

// All at once, a large course would be in memory three times over.
async function* inBatches(blocks) {
  let batch = await result(blocks.getAll(null, BATCH));
  while (batch.length) {
    const { id, number } = batch.at(-1);
    const next = result(blocks.getAll(IDBKeyRange.lowerBound([id, number], true), BATCH));
    yield* batch;
    batch = await next;
  }
}

async function begin(storage, mode, durability) {
  if (!storage.database) {
    const opening = indexedDB.open("cinq", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("files", { keyPath: "path" });
      opening.result.createObjectStore("blocks", { keyPath: ["id", "number"] });
      opening.result.createObjectStore("owner");
    };
    const database = await result(opening);
    database.onclose = database.onversionchange = () => (database.close(), (storage.database = null));
    storage.database = database;
  }
  const transaction = storage.database.transaction(["files", "blocks", "owner"], mode, { durability });
  const [files, blocks, owner] = ["files", "blocks", "owner"].map((name) => transaction.objectStore(name));
  return { transaction, files, blocks, owner };
}

export class Storage {
  database = null;
  #token = crypto.randomUUID();
  #found; // the token that was there when the files were read
  #saved = new Map(); // by path: its id and size
  #written = new Map(); // by node: the numbers of its blocks that are not saved
  #queue = Promise.resolve();
  writes = 0;

  // From here on no other tab can write. A full device must still open, to send its answers, so there the claim waits.
  async #claim() {
    const { transaction, owner } = await begin(this, "readwrite", "relaxed");
    owner.put(this.#token, "tab");
    await committed(transaction).catch(() => {});
  }

  async open() {
    await this.#claim();
    const { files, blocks, owner } = await begin(this, "readonly");
    const [listed, token] = await Promise.all([files.getAll(), owner.get("tab")].map(result));
    this.#found = token;
    const contents = new Map(listed.map(({ id, size }) => [id, new Uint8Array(size)]));
    for await (const { id, number, bytes } of inBatches(blocks)) {
      const whole = contents.get(id);
      if (whole && number * BLOCK < whole.length) whole.set(bytes.subarray(0, whole.length - number * BLOCK), number * BLOCK);
      bytes.buffer.transfer?.(0); // frees it now
    }
    return listed.map((file) => ({ ...file, bytes: contents.get(file.id) }));
  }

  mount(FS, folder, files) {
    FS.mkdirTree(folder);
    for (const { path, id, size, bytes } of files) {
      FS.mkdirTree(folder + path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(folder + path, bytes, { canOwn: true });
      FS.lookupPath(folder + path).node.savedAs = id;
      this.#saved.set(path, { id, size });
    }
    this.root = FS.lookupPath(folder).node;
    this.isFolder = (node) => FS.isDir(node.mode);
    const { stream } = FS.filesystems.MEMFS.ops_table.file;
    const write = stream.write;
    stream.write = (opened, buffer, offset, length, position, ...rest) => {
      if (opened.path.startsWith(`${folder}/`)) this.#note(opened.node, position, length);
      return write(opened, buffer, offset, length, position, ...rest);
    };
  }

  // Rejects if there is no room, and the changes then wait for the next call.
  keep(durability = "strict") {
    const next = this.#queue.then(() => this.#write(durability));
    this.#queue = next.catch(() => {});
    return next;
  }

  #note(node, position, length) {
    const numbers = this.#written.get(node) ?? this.#written.set(node, new Set()).get(node);
    for (let number = Math.floor(position / BLOCK); number * BLOCK < position + length; number++) numbers.add(number);
    this.writes++;
  }

  #files(node = this.root, path = "", found = new Map()) {
    for (const name in node.contents) {
      const child = node.contents[name];
      if (this.isFolder(child)) this.#files(child, `${path}/${name}`, found);
      else found.set(`${path}/${name}`, child);
    }
    return found;
  }

  #hasChanged() {
    if (this.#written.size) return true;
    const now = this.#files();
    return now.size !== this.#saved.size || [...now].some(([path, node]) => this.#saved.get(path)?.size !== node.usedBytes);
  }

  async #write(durability) {
    if (!this.#hasChanged()) return;
    const { transaction, files, blocks, owner } = await begin(this, "readwrite", durability);
    const ending = committed(transaction);
    const token = await result(owner.get("tab"));
    if (token && token !== this.#token && token !== this.#found) throw new TakenOver();
    if (token !== this.#token) owner.put(this.#token, "tab");
    const now = this.#files();
    if (!token) {
      // The browser has cleared its storage. All is still in memory, so all is written again.
      this.#saved = new Map();
      for (const node of now.values()) this.#note(node, 0, node.usedBytes);
    }
    const [written, saved] = [this.#written, new Map()];
    this.#written = new Map();
    for (const [path, node] of now) {
      const file = { id: (node.savedAs ??= crypto.randomUUID()), size: node.usedBytes };
      const before = this.#saved.get(path);
      saved.set(path, file);
      if (before?.id !== file.id || before.size !== file.size) files.put({ path, ...file });
      if (before?.id === file.id && before.size > file.size) blocks.delete(blocksOf(file.id, Math.ceil(file.size / BLOCK)));
      for (const number of written.get(node) ?? []) {
        const bytes = node.contents.slice(number * BLOCK, Math.min((number + 1) * BLOCK, file.size));
        if (bytes.length) blocks.put({ id: file.id, number, bytes });
      }
    }
    const kept = new Set([...saved.values()].map((file) => file.id));
    for (const [path, { id }] of this.#saved) {
      if (!saved.has(path)) files.delete(path);
      if (!kept.has(id)) blocks.delete(blocksOf(id));
    }
    try {
      await ending;
      this.#saved = saved;
    } catch (error) {
      for (const [node, numbers] of written) for (const number of numbers) this.#note(node, number * BLOCK, 1);
      throw error;
    }
  }
}
