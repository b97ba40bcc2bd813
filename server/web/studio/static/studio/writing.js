// The editors' toolbar, pasted images and lists, and the question before a step that takes something away.
(() => {
  let lastWritten = null;
  const on = (name, selector, act) =>
    document.addEventListener(name, (event) => {
      const element = event.target.closest?.(selector);
      if (element) act(element, event);
    });
  const textInHand = () => (lastWritten?.checkVisibility() ? lastWritten : document.querySelector("[data-markdown]"));

  function wrap(field, before, after, sample) {
    const start = field.selectionStart;
    const [, lead, words, tail] = field.value.slice(start, field.selectionEnd).match(/^(\s*)(.*?)(\s*)$/s);
    const text = lead + before + (words || sample) + after + tail;
    field.focus();
    // Unlike setRangeText, this can be undone.
    if (!document.execCommand("insertText", false, text)) {
      field.setRangeText(text);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    const from = start + lead.length + before.length;
    field.setSelectionRange(from, from + (words || sample).length);
  }

  async function addImage(file, field) {
    const toolbar = document.querySelector(".toolbar");
    const status = toolbar.querySelector("[role=status]");
    const body = new FormData();
    body.append("image", file);
    body.append("csrfmiddlewaretoken", field.form.elements.csrfmiddlewaretoken.value);
    status.textContent = toolbar.dataset.adding;
    const { name, error } = await fetch(toolbar.dataset.upload, { method: "POST", body })
      .then((reply) => reply.json())
      .catch(() => ({ error: toolbar.dataset.notAdded }));
    status.textContent = error ?? "";
    const { imageWords, soundWords } = toolbar.dataset; // to describe a sound would tell a screen reader the answer
    if (name) wrap(field.isConnected ? field : textInHand(), "![", `](media/${name})`, /\.mp3$/i.test(name) ? soundWords : imageWords);
  }

  on("focusin", "[data-markdown]", (field) => (lastWritten = field));
  on("click", "[data-before]", (button) => {
    const { before, after, sample } = button.dataset;
    wrap(textInHand(), before, after, sample ?? button.closest(".toolbar").dataset.sampleWords);
  });
  on("click", "[data-pick-image]", (button) => button.nextElementSibling.click());
  on("change", ".toolbar [type=file]", (picker) => {
    if (picker.files.length) addImage(picker.files[0], textInHand());
    picker.value = "";
  });
  on("drop", "[data-markdown]", (field, event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    addImage(event.dataTransfer.files[0], field);
  });
  on("paste", "textarea", (field, event) => {
    const text = event.clipboardData.getData("text/plain").trim();
    const [file] = event.clipboardData.files;
    // A word processor puts a picture of the text beside the text.
    if (file && !text && field.matches("[data-markdown]")) {
      event.preventDefault();
      addImage(file, field);
    } else if (text.includes("\n") && /(?<!gap|back|step)-text$/.test(field.name) && !field.value) {
      event.preventDefault();
      field.form.elements.pasted.value += `\n${text}`;
      field.form.querySelector("[value=paste]").click();
    }
  });
  on("htmx:afterSettle", "#answers, #help-rows", (rows) => htmx.trigger(rows, "rows-changed"));

  on("click", "[data-confirm]", (button, event) => {
    if (!confirm(button.dataset.confirm)) event.preventDefault();
  });
  on("change", "[data-largest] [type=file]", (picker) => {
    const { largest, tooLarge } = picker.closest("[data-largest]").dataset;
    picker.setCustomValidity(picker.files[0]?.size > Number(largest) ? tooLarge : "");
    picker.reportValidity();
  });
  // The chapters travel once, since there may be thousands.
  for (const select of document.querySelectorAll("[data-options-from]")) {
    const groups = document.getElementById(select.dataset.optionsFrom).querySelectorAll("optgroup");
    select.append(...[...groups].map((group) => group.cloneNode(true)));
    select.value = "";
  }
})();
