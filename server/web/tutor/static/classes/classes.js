for (const all of document.querySelectorAll("[data-ticks-all]")) {
  const boxes = [...all.form.querySelectorAll("input[name=student]")];
  const follow = () => {
    all.checked = boxes.every((box) => box.checked);
    all.indeterminate = !all.checked && boxes.some((box) => box.checked);
  };
  all.form.addEventListener("change", ({ target }) => {
    if (target === all) for (const box of boxes) box.checked = all.checked;
    follow();
  });
  follow();
}

document.querySelector("[data-prints]")?.addEventListener("click", () => window.print());
