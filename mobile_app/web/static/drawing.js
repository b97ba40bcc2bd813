// Puts a screen on the page, and keeps each one's scrolling and what is typed in it.
import { keepPlayers } from "./media.js";
import { watch } from "./screen.js";

const holder = document.getElementById("screen");
const scrolled = new Map(); // by stop in the history
let shown = {};
let shownAt = 0;

export function wear({ dark, scale, language }) {
  const root = document.documentElement;
  root.lang = language;
  root.classList.toggle("dark", dark);
  root.style.fontSize = `${100 * scale}%`;
}

export function entered() {
  const values = {};
  for (const [name, value] of new FormData(holder.querySelector("#entry"))) (values[name] ??= []).push(value);
  return values;
}

function refill(values) {
  for (const input of holder.querySelector("#entry").elements) {
    if (!(input instanceof HTMLInputElement) || !values[input.name] || input.inputMode === "numeric") continue;
    if (input.type === "radio" || input.type === "checkbox") input.checked = values[input.name].includes(input.value);
    else input.value = values[input.name][0];
  }
}

// The policy allows no style attribute, so a formula's size comes as data.
function drawFormulas() {
  for (const formula of holder.querySelectorAll(".drawn")) {
    const [width, height, depth] = formula.dataset.box.split(" ");
    const picture = `url(${formula.dataset.png})`;
    const box = { width: `${width}em`, aspectRatio: `${width} / ${height}`, verticalAlign: `${-depth}em` };
    Object.assign(formula.style, { ...box, maskImage: picture, webkitMaskImage: picture });
  }
}

export function draw(view, isAskedFor) {
  const isSame = view.stop === shown.stop && view.place === shown.place;
  const values = isSame && holder.querySelector("#entry") ? entered() : {};
  const focused = holder.contains(document.activeElement) && document.activeElement.name;
  const isBack = view.stop !== shown.stop && scrolled.get(view.stop)?.place === view.place;
  if (!view.canGoBack) scrolled.clear();
  scrolled.set(shown.stop, { place: shown.place, top: scrollY });
  const top = isSame || isBack ? (scrolled.get(view.stop)?.top ?? 0) : 0;
  shown = view;
  wear(view.look);
  document.title = `${view.title} · Cinq`;
  holder.classList.toggle("unmoved", !isAskedFor);
  const players = isSame ? [...holder.querySelectorAll("audio")] : [];
  holder.innerHTML = view.html;
  keepPlayers(holder, players);
  // A sync draws the screen again, and a celebration must then go on from where it was.
  if (isAskedFor || !isSame) shownAt = performance.now();
  else for (const each of holder.getAnimations({ subtree: true })) each.currentTime = performance.now() - shownAt;
  refill(values);
  drawFormulas();
  const focus = isSame && !isAskedFor ? focused && holder.querySelector(`input[name="${CSS.escape(focused)}"]`) : holder.querySelector("#now");
  if (focus) focus.focus({ preventScroll: true });
  scrollTo(0, holder.querySelector("#now.error") ? 0 : top);
  if (isAskedFor) holder.querySelector("div#now")?.scrollIntoView();
  watch(holder);
}

export function clear() {
  shown = {};
  holder.replaceChildren();
}
