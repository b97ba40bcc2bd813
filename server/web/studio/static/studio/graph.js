// Lights up a box's links when it is pointed at or has the focus, and moves the focus with the arrow keys.
const sheet = document.querySelector(".graph .sheet");
const columns = [...document.querySelectorAll(".graph ul")].map((list) => [...list.querySelectorAll(".box")]);

function light(box) {
  for (const lit of sheet.querySelectorAll("[data-role]")) delete lit.dataset.role;
  sheet.classList.toggle("lit", Boolean(box));
  if (!box) return;
  box.dataset.role = "self";
  for (const [own, other, role] of [["end", "start", "before"], ["start", "end", "after"]]) {
    for (const line of sheet.querySelectorAll(`[data-${own}="${box.id}"]`)) {
      const linked = document.getElementById(line.dataset[other]);
      line.dataset.role = role;
      linked.dataset.role = linked.dataset.role ? "both" : role;
    }
  }
}

function nearest(column, box) {
  const distance = (other) => Math.abs(other.getBoundingClientRect().top - box.getBoundingClientRect().top);
  return column?.reduce((best, other) => (distance(other) < distance(best) ? other : best));
}

function move(event) {
  const box = event.target;
  const at = columns.findIndex((column) => column.includes(box));
  if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  const column = columns[at];
  const targets = {
    ArrowUp: column[column.indexOf(box) - 1],
    ArrowDown: column[column.indexOf(box) + 1],
    ArrowLeft: nearest(columns[at - 1], box),
    ArrowRight: nearest(columns[at + 1], box),
    Home: column[0],
    End: column.at(-1),
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  targets[event.key]?.focus();
}

// The whole drawing is one stop of the Tab key.
function enterAt(box) {
  for (const other of columns.flat()) other.tabIndex = other === box ? 0 : -1;
}

if (sheet) {
  const focused = () => sheet.querySelector(".box:focus");
  const first = sheet.querySelector(".focus, .found") ?? columns.flat()[0];
  enterAt(first);
  sheet.parentElement.scrollLeft = first.closest(".column").offsetLeft + first.offsetWidth - sheet.parentElement.clientWidth * 0.9;
  sheet.addEventListener("keydown", move);
  sheet.addEventListener("pointerover", ({ target }) => light(target.closest(".box") ?? focused()));
  sheet.addEventListener("pointerleave", () => light(focused()));
  sheet.addEventListener("focusout", () => light(null));
  sheet.addEventListener("focusin", ({ target }) => {
    enterAt(target);
    light(target);
  });
}
