// A file past the limit is refused before it is sent, and a form that takes seconds says so and is sent only once.
for (const input of document.querySelectorAll("input[data-largest]")) {
  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > input.dataset.largest * 1e6;
    input.setCustomValidity(tooLarge ? input.dataset.tooLarge : "");
    input.reportValidity();
  });
}

document.addEventListener("submit", ({ submitter: button }) => {
  if (!button?.dataset.busy) return;
  const label = button.textContent;
  Object.assign(button, { textContent: button.dataset.busy, disabled: true });
  addEventListener("pageshow", () => Object.assign(button, { textContent: label, disabled: false }), { once: true });
});

// Long work goes in short steps, each of which sends its form again.
document.querySelector("form[data-goes-on] button")?.click();
