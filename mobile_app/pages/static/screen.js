// What a drawn screen does by itself: its timer ticks, and it reports a picture that does not load.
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

export function watch(screen) {
  const timer = screen.querySelector("#timer");
  if (timer) tick(screen, timer, Date.now() + 1000 * timer.dataset.seconds, Math.ceil(timer.dataset.seconds));
  const asked = screen.querySelector("[data-if-a-picture-fails]");
  // A second try, so that one dropped connection is not blamed on the question's author.
  const load = (picture) => picture.decode().catch(() => Object.assign(picture, { src: picture.src }).decode());
  Promise.all([...(asked?.querySelectorAll("img") ?? [])].map(load)).catch(() => {
    if (asked.isConnected) send(screen.querySelector("#do"), asked.dataset.ifAPictureFails);
  });
}

// Holding Enter down must not run through the questions.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
