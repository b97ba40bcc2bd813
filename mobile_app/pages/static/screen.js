// What a drawn screen does by itself: its timer ticks, its items are put in order, and it reports a picture or a recording that does not load.
import { loaded, watchMedia } from "./media.js";

const WARNINGS = [300, 60, 10]; // seconds left, at which a screen reader is told
const HURRY = 60;

function send(form, command) {
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "do", value: command }));
  form.noValidate = true;
  form.requestSubmit();
}

function tick(screen, timer, end, before) {
  if (!timer.isConnected) return;
  const left = Math.max(Math.ceil((end - Date.now()) / 1000), 0);
  timer.textContent = timer.dataset.words
    .replace("{minutes}", Math.floor(left / 60))
    .replace("{seconds}", String(left % 60).padStart(2, "0"));
  timer.classList.toggle("hurry", left <= HURRY);
  if (WARNINGS.some((moment) => left <= moment && moment < before)) {
    screen.querySelector("#time-warning").textContent = timer.textContent;
  }
  if (left) setTimeout(tick, 250, screen, timer, end, left);
  else send(screen.querySelector("#entry"), timer.dataset.do);
}

// A picked item takes the next number and moves up to it.
function order(list) {
  const how = list.querySelector("[data-when-scripted]");
  const items = [...list.querySelectorAll(".option")];
  const box = (item) => item.querySelector("input");
  let placed = items.filter((item) => box(item).value).sort((one, other) => box(one).value - box(other).value);
  const show = () => {
    for (const item of new Set([...placed, ...items])) {
      box(item).value = placed.indexOf(item) + 1 || "";
      item.firstChild.textContent = box(item).value || "·";
      item.setAttribute("aria-pressed", placed.includes(item));
      list.append(item);
    }
  };
  const pick = (item) => {
    placed = placed.includes(item) ? placed.filter((each) => each !== item) : [...placed, item];
    show();
    item.focus({ preventScroll: true });
  };
  how.textContent = how.dataset.whenScripted;
  for (const item of items) {
    box(item).type = "hidden";
    item.prepend(document.createElement("b"));
    item.setAttribute("role", "button");
    item.tabIndex = 0;
    item.onclick = () => pick(item);
    item.onkeydown = (event) => {
      const step = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
      if (step) item[step]?.focus();
      else if ([" ", "Enter"].includes(event.key)) pick(item);
      else return;
      event.preventDefault();
    };
  }
  show();
}

export function watch(screen) {
  watchMedia(screen);
  screen.querySelectorAll(".order").forEach(order);
  // After the browser has gone to the top of the feedback.
  requestAnimationFrame(() => screen.querySelector(".blocks > [data-missed]")?.scrollIntoView({ block: "nearest" }));
  const timer = screen.querySelector("#timer");
  if (timer) tick(screen, timer, Date.now() + 1000 * timer.dataset.seconds, Math.ceil(timer.dataset.seconds));
  const asked = screen.querySelector("[data-if-a-picture-fails]");
  Promise.all([...(asked?.querySelectorAll("img, audio") ?? [])].map(loaded)).catch(() => {
    if (asked.isConnected) send(screen.querySelector("#do"), asked.dataset.ifAPictureFails);
  });
}

// Holding Enter down must not run through the questions.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

// The second half of a double tap must not pick an option of the screen that the first half led to.
const DOUBLE_TAP = 400; // ms
addEventListener("click", (event) => {
  const [then, x, y] = JSON.parse(sessionStorage.tapped ?? "[0]");
  const isSecond = Date.now() - then < DOUBLE_TAP && Math.hypot(event.clientX - x, event.clientY - y) < 24;
  if (event.detail && isSecond && event.target.closest(".option")) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.detail && event.target.closest("button, a")) {
    sessionStorage.tapped = JSON.stringify([Date.now(), event.clientX, event.clientY]);
  }
}, true);
