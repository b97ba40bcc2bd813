// The pages work without this. It makes the timer tick, and saves each answer a redirect.
import { watchMaths } from "../maths.js";
import { watch } from "../screen.js";

const screen = document.querySelector(".screen");
// The browser forgets the form that led here, so that Reload and Back only ask for the page.
history.replaceState(null, "", screen.dataset.here + location.hash);
for (const form of screen.querySelectorAll("#do, #entry")) {
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "scripted" }));
}
watch(screen);
watchMaths(screen, async (typed, language) => {
  const reply = await fetch(`${new URL("../../-/reading/", location.href).pathname}?${new URLSearchParams({ typed, language })}`);
  return (await reply.json()).words;
});

// In a timed test the server is told of each entry, so that it counts even if this page cannot send it at the bell.
const timer = screen.querySelector("#timer");
const entry = screen.querySelector("#entry");
if (timer && entry) {
  let [isSending, isStale] = [false, false];
  const tell = async () => {
    isStale = true;
    while (isStale && !isSending) {
      [isSending, isStale] = [true, false];
      const body = new FormData(entry);
      body.set("do", timer.dataset.do);
      await fetch("../entered/", { method: "POST", body, keepalive: true }).catch(() => {});
      isSending = false;
    }
  };
  for (const kind of ["input", "click"]) screen.addEventListener(kind, () => setTimeout(tell));
  // At the bell, a cut link must not lose the page: it waits for the server, with nothing more to be entered.
  let isReachable = false;
  entry.addEventListener("submit", async (event) => {
    if (isReachable || !entry.noValidate) return;
    event.preventDefault();
    screen.inert = true;
    while (!(isReachable = await fetch("/api/health").then((reply) => reply.ok, () => false))) {
      await new Promise((wake) => setTimeout(wake, 1000));
    }
    entry.submit();
  });
}
