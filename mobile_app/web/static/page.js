// The page of the web app. It installs the service worker, starts the app's worker, and carries taps to it.
import { watchMaths } from "./maths.js";
import { clear, draw, entered, wear } from "./drawing.js";

const files = JSON.parse(document.getElementById("files").textContent);
const holder = document.getElementById("screen");
const others = new BroadcastChannel("cinq");
const FOR_THE_ADMIN = ["insecure", "unsupported", "engine", "storage"];
let worker, registration, last, hiddenAt, changing, retry;
let isWaiting = false; // for the screen that follows a tap
const showBusy = (isBusy) => (isBusy ? holder.parentElement.setAttribute("aria-busy", "true") : holder.parentElement.removeAttribute("aria-busy"));

const remembered = {
  get: (name) => attempt(() => JSON.parse(localStorage.getItem(name))),
  set: (name, value) => attempt(() => (value ? localStorage.setItem(name, JSON.stringify(value)) : localStorage.removeItem(name))),
};

function attempt(step) {
  try {
    return step();
  } catch {
    return null; // storage is full, or barred; nothing here is needed
  }
}

function say(state) {
  for (const each of document.querySelectorAll("[data-state]")) {
    each.hidden = !each.dataset.state.split(" ").includes(state);
  }
  holder.hidden = Boolean(state);
  showBusy(state === "opening" || (!state && (isWaiting || !last)));
  if (FOR_THE_ADMIN.includes(state) || (!state && remembered.get("reported"))) report(state);
}

function report(reason) {
  const device = remembered.get("reported") ?? Math.random().toString(36).slice(2);
  const sending = fetch("trouble/", { method: "POST", body: JSON.stringify({ device, reason }), credentials: "omit" });
  remembered.set("reported", reason && device);
  sending.catch(() => remembered.set("reported", device));
}

function stop(state) {
  worker?.terminate();
  worker = null;
  retry = () => location.reload();
  clear();
  say(state);
}

async function facts() {
  return {
    is_installed: matchMedia("(display-mode: standalone)").matches || Boolean(navigator.standalone),
    is_persistent: Boolean(await navigator.storage?.persisted?.()),
    is_apple: "standalone" in navigator,
  };
}

function take({ view, launch, trouble, isAskedFor }) {
  if (launch !== undefined) return remembered.set("home", launch);
  if (trouble || isAskedFor) isWaiting = false;
  if (trouble === "full") {
    retry = () => worker.postMessage({ kind: "again" });
    return say(trouble);
  }
  if (trouble) return stop(trouble);
  if (view.isSignedIn && !last?.isSignedIn) navigator.storage?.persist?.().then(tellFacts, tellFacts);
  last = view;
  remembered.set("look", view.look);
  say("");
  draw(view, isAskedFor);
  watchMaths(holder, readMaths);
  document.body.dataset.ready = "";
  if (view.canGoBack && !history.state) history.pushState("deeper", "");
  clearTimeout(changing);
  if (view.changesIn !== null) changing = setTimeout(() => worker?.postMessage({ kind: "again" }), Math.min(1000 * view.changesIn + 100, 1e9));
  update();
}

const tellFacts = async () => worker?.postMessage({ kind: "facts", ...(await facts()) });

// The second tap of a double tap was meant for the screen that the first is about to replace.
function tap(event) {
  if (isWaiting || !worker) return;
  showBusy((isWaiting = true));
  worker.postMessage(event);
}

function readMaths(typed, language) {
  const { port1, port2 } = new MessageChannel();
  worker?.postMessage({ kind: "read", typed, language }, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

function readCard() {
  if (location.hash.startsWith("#sign-in/")) worker?.postMessage({ kind: "card", address: location.hash.slice(1) });
  if (location.hash) history.replaceState(history.state, "", location.pathname);
}

const lookForUpdate = () => registration?.update().catch(() => {});

// A new version takes over in one step, and only where no quiz is on the screen.
function update() {
  if (registration?.waiting && navigator.serviceWorker.controller && (last?.mayUpdate || !worker)) registration.waiting.postMessage("take over");
}

async function install() {
  const { serviceWorker } = navigator;
  if (serviceWorker.controller) return;
  say("loading");
  serviceWorker.onmessage = ({ data }) => document.querySelectorAll("progress").forEach((bar) => (bar.value = data.share));
  const installing = (await serviceWorker.register("service-worker.js")).installing ?? (await serviceWorker.ready).active;
  await new Promise((resolve, reject) => {
    serviceWorker.oncontrollerchange = resolve;
    installing.onstatechange = () => installing.state === "redundant" && reject(new Error("cut"));
    if (installing.state === "activated") resolve();
  });
}

// It tries again in place, since loading the page again would need the network.
async function installPatiently() {
  for (;;) {
    try {
      return await install();
    } catch (error) {
      if (error.name === "SecurityError") throw error;
      say("cut");
      await new Promise((resolve) => {
        retry = resolve;
        addEventListener("online", resolve, { once: true });
        setTimeout(resolve, 20_000);
      });
    }
  }
}

async function start() {
  const spoken = navigator.languages.map((tag) => tag.split("-")[0]).find((code) => files.languages.includes(code));
  const look = remembered.get("look") ?? { dark: false, scale: 1, language: spoken ?? files.languages[0] };
  wear(look);
  retry = () => location.reload();
  if (!files.runtime) return say("absent");
  if (!isSecureContext) return say("insecure");
  if (!navigator.serviceWorker || !self.WebAssembly || !self.indexedDB) return say("unsupported");
  const home = navigator.serviceWorker.controller && remembered.get("home");
  say(home ? "" : "opening");
  if (home) draw({ ...home, stop: null }, false);
  try {
    await installPatiently();
  } catch {
    return say("insecure");
  }
  if (!home) say("opening");
  others.postMessage("opened");
  worker = new Worker(`${files.code}worker.js`, { type: "module" });
  worker.onmessage = ({ data }) => take(data);
  worker.onerror = () => stop("engine");
  worker.postMessage({ kind: "start", files, facts: { origin: location.origin, language: look.language, ...(await facts()) } });
  readCard();
  navigator.serviceWorker.oncontrollerchange = () => worker && location.reload();
  registration = await navigator.serviceWorker.ready;
  registration.onupdatefound = () => (registration.installing.onstatechange = update);
  setInterval(lookForUpdate, 3_600_000);
}

holder.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address?.startsWith("#")) return;
  event.preventDefault();
  tap({ kind: "go", address: address.slice(1).split("#")[0] });
});

holder.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = new FormData(event.target, event.submitter);
  if (form.has("do")) tap({ kind: "do", address: form.getAll("do").at(-1), entered: entered() });
  else tap({ kind: "go", address: `${event.target.getAttribute("action").slice(1)}?${new URLSearchParams(form)}` });
});

for (const button of document.querySelectorAll("[data-retry]")) button.onclick = () => retry();
others.onmessage = () => worker && stop("elsewhere");
// WebKit would freeze the worker for its Back button, even in the middle of a write, which then blocks every later page.
onpagehide = () => worker && stop("opening");
onpageshow = ({ persisted }) => persisted && location.reload();
onhashchange = readCard;
onpopstate = () => !location.hash && last?.canGoBack && tap({ kind: "go", address: "back/" });
ononline = () => {
  worker?.postMessage({ kind: "come back", away: 0 });
  lookForUpdate();
};
document.onvisibilitychange = () => {
  if (document.hidden) hiddenAt = [Date.now(), performance.now()];
  const away = hiddenAt ? Math.max(Math.abs(Date.now() - hiddenAt[0]), performance.now() - hiddenAt[1]) / 1000 : 0;
  worker?.postMessage(document.hidden ? { kind: "leave" } : { kind: "come back", away });
  if (!document.hidden) lookForUpdate();
};

start();
