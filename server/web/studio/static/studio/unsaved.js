// Warns before leaving a form marked data-unsaved that differs from how it was drawn. "yes" marks one that was refused.
(() => {
  const form = () => document.querySelector("form[data-unsaved]");
  const contents = () =>
    JSON.stringify(
      [...new FormData(form() ?? undefined)]
        .filter(([name]) => name !== "csrfmiddlewaretoken")
        .map(([name, value]) => [name, value.name ?? value]),
    );
  const drawn = contents();
  let sent = null;
  let saved = null;
  const isUnsaved = () => contents() !== (saved ?? drawn) || (!saved && form()?.dataset.unsaved === "yes");

  for (const name of ["input", "htmx:afterSettle"]) {
    document.addEventListener(name, () => {
      for (const sign of document.querySelectorAll("[data-unsaved-sign]")) sign.hidden = !isUnsaved();
    });
  }
  document.addEventListener("htmx:beforeSend", ({ target }) => {
    if (target === form()) sent = contents();
  });
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.getResponseHeader("HX-Redirect")) saved = sent;
  });
  window.addEventListener("beforeunload", (event) => {
    if (isUnsaved()) event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "s" && (event.ctrlKey || event.metaKey) && form()) {
      event.preventDefault();
      form().requestSubmit();
    }
  });
})();
