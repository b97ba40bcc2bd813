// Runs the student's app, in Python. It passes events in and screens out, and shows none before its work is stored.
import { startPython } from "./python.js";
import { dropSnapshot } from "./snapshot.js";
import { Storage, TakenOver } from "./storage.js";

const FOLDER = "/cinq";
const storage = new Storage();
let app;
let isUnsaved = false; // what the student last did is in memory only, so its screen must wait
let queue = Promise.resolve();

function inTurn(step) {
  queue = queue.then(step).catch((error) => {
    console.error(error);
    postMessage({ trouble: error instanceof TakenOver ? "elsewhere" : (error.trouble ?? "engine") });
  });
}

async function keep(durability) {
  try {
    await storage.keep(durability);
    return true;
  } catch (error) {
    if (error instanceof TakenOver) inTurn(() => Promise.reject(error));
    else if (await dropSnapshot()) return keep(durability); // the last of the room is for answers
    return false;
  }
}

async function show(step, isAskedFor) {
  const [before, wasUnsaved] = [storage.writes, isUnsaved];
  step();
  const news = app.news(isAskedFor || wasUnsaved);
  const isOwed = wasUnsaved || (isAskedFor && storage.writes > before);
  isUnsaved = !(await keep("strict")) && isOwed;
  const { view, launch } = JSON.parse(news);
  if (launch !== undefined) postMessage({ launch });
  if (isUnsaved) postMessage({ trouble: "full" });
  else if (view) postMessage({ view, isAskedFor });
}

async function request(method, path, headers, body, seconds) {
  const cutter = new AbortController();
  const patiently = (promise) => {
    const timer = setTimeout(() => cutter.abort(), 1000 * seconds);
    return promise.catch(() => undefined).finally(() => clearTimeout(timer));
  };
  const options = { method, body, headers: JSON.parse(headers), signal: cutter.signal };
  const reply = await patiently(fetch(path, { ...options, credentials: "omit", redirect: "error", cache: "no-store" }));
  const reader = reply?.body?.getReader();
  const read = async () => (await reader?.read())?.value ?? new Uint8Array();
  const contentType = reply?.headers.get("Content-Type")?.split(";")[0] ?? "";
  return reply && { status: reply.status, contentType, read: () => patiently(read()), cancel: () => cutter.abort() };
}

function soon(step) {
  const held = step.copy();
  inTurn(() => show(held, false).finally(() => held.destroy()));
}

async function start({ files, facts }) {
  const opening = storage.open().catch((error) => Promise.reject(Object.assign(new Error(error), { trouble: "storage" })));
  const [python, stored] = await Promise.all([startPython(files), opening]);
  storage.mount(python.FS, FOLDER, stored);
  const browser = { request, soon, keep: () => keep("relaxed") };
  app = python.pyimport("mobile_app.web.host").WebApp(browser, FOLDER, JSON.stringify(facts));
  await show(() => {}, false);
}

onmessage = ({ data, ports }) => {
  if (data.kind === "start") inTurn(() => start(data));
  else if (data.kind === "read") inTurn(() => ports[0].postMessage(app?.reading(data.typed, data.language) ?? ""));
  else inTurn(() => app && show(() => app.take(JSON.stringify(data)), data.kind === "go" || data.kind === "do"));
};
