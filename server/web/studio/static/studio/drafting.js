// One key decides a draft. It works only while the focus is in the review, and a key that is held down acts once.
document.getElementById("keys")?.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^[a-z]$/i.test(event.key)) return;
  event.currentTarget.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]`)?.click();
});

document.getElementById("editor")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
});
