// The type-ahead for a notion: a combobox whose options the server draws. Focus never leaves its field.
for (const picker of document.querySelectorAll(".picker")) {
  const [field, notion, create] = picker.querySelectorAll("input");
  const list = picker.querySelector("[role=listbox]");
  const addsAtOnce = field.form.matches(".retag");
  let asking = new AbortController();

  const active = () => list.querySelector("[aria-selected=true]");

  const activate = (option) => {
    active()?.removeAttribute("aria-selected");
    field.removeAttribute("aria-activedescendant");
    if (!option) return;
    option.setAttribute("aria-selected", "true");
    field.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest" });
  };

  const setOpen = (open) => {
    list.hidden = !open;
    field.setAttribute("aria-expanded", open);
  };

  // Until the new options come, none is active: Enter must not pick one that was meant for fewer letters.
  const forget = () => {
    asking.abort();
    activate(null);
  };

  const close = () => {
    forget();
    setOpen(false);
  };

  const ask = async () => {
    forget();
    asking = new AbortController();
    try {
      const url = picker.dataset.options + encodeURIComponent(field.value);
      const reply = await fetch(url, { signal: asking.signal, redirect: "error" });
      list.innerHTML = reply.ok ? await reply.text() : "";
    } catch (error) {
      if (error.name !== "AbortError") close();
      return;
    }
    [...list.children].forEach((option, place) => (option.id = `${list.id}-${place}`));
    setOpen(list.children.length > 0);
    activate(list.firstElementChild);
  };

  const pick = (option) => {
    field.value = option.dataset.name;
    notion.value = option.dataset.notion ?? "";
    create.value = option.dataset.create ?? "";
    close();
    if (addsAtOnce) field.form.requestSubmit();
  };

  field.addEventListener("input", () => {
    notion.value = create.value = "";
    ask();
  });
  field.addEventListener("click", ask);
  field.addEventListener("blur", close);
  field.form.addEventListener("submit", close);
  field.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") return close();
    if (event.key === "Enter" && active()) pick(active());
    else if (event.key === "ArrowDown" && list.hidden) ask();
    else if (event.key === "ArrowDown") activate(active()?.nextElementSibling ?? list.firstElementChild);
    else if (event.key === "ArrowUp" && !list.hidden) activate(active()?.previousElementSibling ?? list.lastElementChild);
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => {
    const option = target.closest("[role=option]");
    if (option) pick(option);
  });
}
