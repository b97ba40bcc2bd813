// The keypad under typed maths, and the line that says how it was read. The reading itself is Python's.
const PAUSE = 120; // milliseconds of no typing

// `read(typed, language)` promises the words for that line.
export function watchMaths(screen, read) {
  for (const holder of screen.querySelectorAll(".maths-entry")) {
    const [input, output, keypad] = ["input", "output", ".keypad"].map((part) => holder.querySelector(part));
    let waiting;
    const show = async () => {
      const typed = input.value;
      const words = typed.trim() ? await read(typed, output.dataset.language).catch(() => "") : "";
      if (input.value === typed) output.textContent = words;
    };
    input.addEventListener("input", () => {
      clearTimeout(waiting);
      waiting = setTimeout(show, PAUSE);
    });
    keypad.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps its cursor
    keypad.addEventListener("click", ({ target }) => {
      if (!target.value || input.value.length >= input.maxLength) return;
      input.setRangeText(target.value, input.selectionStart, input.selectionEnd, "end");
      input.dispatchEvent(new Event("input", { bubbles: true }));
    });
    input.setSelectionRange(input.value.length, input.value.length);
    keypad.hidden = false;
    show();
  }
}
