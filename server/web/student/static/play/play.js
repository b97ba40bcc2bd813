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
