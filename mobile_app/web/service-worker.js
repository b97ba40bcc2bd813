// Keeps every file of one version of the web app, so that it opens with no network. The server puts `APP` before this.
const PAGE = new URL("./", location).pathname;
const KEPT_PAGE = `${PAGE}?version=${APP.version}`;
const WANTED = { ...APP.urls, [KEPT_PAGE]: 1 };
// A file's address changes with its content, so versions share one cache, and a cut download loses only one file.
const cache = () => caches.open("cinq-files");

async function tell(share) {
  for (const page of await clients.matchAll({ includeUncontrolled: true })) page.postMessage({ share });
}

async function fetchAll() {
  const [kept, total] = [await cache(), Object.values(WANTED).reduce((sum, size) => sum + size)];
  let done = 0;
  const each = Object.entries(WANTED).map(async ([url, size]) => {
    if (!(await kept.match(url, { ignoreVary: true }))) await kept.add(url);
    await tell((done += size) / total);
  });
  const failed = (await Promise.allSettled(each)).find(({ status }) => status === "rejected");
  if (failed) throw failed.reason;
}

async function dropTheRest() {
  const kept = await cache();
  for (const request of await kept.keys()) {
    const { pathname, search } = new URL(request.url);
    if (!(pathname + search in WANTED)) await kept.delete(request);
  }
  await clients.claim();
}

// The browser may have cleared the cache, and it is then filled again as the files are asked for.
async function fromTheCache(url, request) {
  const kept = await cache();
  const found = await kept.match(url, { ignoreVary: true });
  if (found) return found;
  const reply = await fetch(url);
  if (!reply.ok) return fetch(request);
  await kept.put(url, reply.clone()).catch(() => {});
  return reply;
}

addEventListener("install", (event) => event.waitUntil(fetchAll()));
addEventListener("activate", (event) => event.waitUntil(dropTheRest()));
addEventListener("message", ({ data }) => data === "take over" && skipWaiting());
addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== location.origin || event.request.method !== "GET") return;
  if (pathname === PAGE || pathname in WANTED) event.respondWith(fromTheCache(pathname === PAGE ? KEPT_PAGE : pathname, event.request));
});
