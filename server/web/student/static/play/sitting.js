// A sitting works without this. It makes the timer tick, saves a redirect, and reports a picture that does not load.
const answer = document.getElementById("answer");
const timer = document.getElementById("timer");
const report = document.getElementById("report");
const WARNINGS = [300, 60, 10]; // seconds left, at which a screen reader is told
const HURRY = 60;

function mark(form, flag) {
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: flag }));
}

function send(form, flag) {
  mark(form, flag);
  form.submit();
}

// The browser forgets the form that led here, so that Reload and Back only ask for the page.
history.replaceState(null, "", location.href);
if (answer) mark(answer, "scripted");

function tick(end, before) {
  const left = Math.max(Math.ceil((end - Date.now()) / 1000), 0);
  timer.textContent = timer.dataset.words
    .replace("{minutes}", Math.floor(left / 60))
    .replace("{seconds}", String(left % 60).padStart(2, "0"));
  timer.classList.toggle("hurry", left <= HURRY);
  if (WARNINGS.some((moment) => left <= moment && moment < before)) {
    document.getElementById("time-warning").textContent = timer.textContent;
  }
  if (left) setTimeout(tick, 250, end, left);
  else send(answer, "time-is-up");
}

if (timer) tick(Date.now() + 1000 * timer.dataset.seconds, Math.ceil(timer.dataset.seconds));

if (answer && report) {
  addEventListener("load", async () => {
    const pictures = [...answer.querySelectorAll("img")];
    // A second try, so that one dropped connection is not blamed on the question's author.
    const load = (picture) => picture.decode().catch(() => Object.assign(picture, { src: picture.src }).decode());
    await Promise.all(pictures.map(load)).catch(() => {
      report.elements.problem.value = "cannot_show";
      report.elements.note.value = "A picture did not load in the student's browser.";
      send(report, "automatic");
    });
  });
}

// Holding Enter down must not run through the questions.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
