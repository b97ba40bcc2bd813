// Tagging one chapter, and ticking rows of a list, without losing the keyboard's place.
const tagNews = document.getElementById("tag-news");
if (tagNews) tagOneChapter();
if (document.getElementById("list")) tickRows();

function tagOneChapter() {
  // One request at a time and in order, so that a fast typist loses no tag and the last reply is the true one.
  let queue = Promise.resolve();
  const offers = () => [...document.querySelectorAll("[data-offer]")];

  async function send(method, values) {
    const before = new Set(offers().map((offer) => offer.dataset.offer));
    let succeeded = false;
    const hear = ({ detail }) => (succeeded = detail.xhr.status === 200 && detail.xhr.responseURL.includes("/tags/"));
    tagNews.addEventListener("htmx:afterRequest", hear, { once: true });
    await htmx.ajax(method, tagNews.dataset.source, { source: tagNews, target: tagNews, values }).catch(() => {});
    for (const offer of offers().filter((each) => !before.has(each.dataset.offer))) {
      offer.firstElementChild.append(" ", Object.assign(document.createElement("span"), { className: "tag good", textContent: tagNews.dataset.new }));
    }
    return succeeded;
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches(".retag")) return;
    event.preventDefault();
    const values = Object.fromEntries(new FormData(form, event.submitter));
    const field = document.getElementById(`add-${values.kind}`);
    const place = [...form.querySelectorAll(".chips button")].indexOf(event.submitter);
    if (form === field.form) {
      for (const name of ["name", "notion", "create"]) form.elements[name].value = "";
      field.focus();
    }
    queue = queue.then(async () => {
      if (await send("POST", values)) htmx.trigger("#suggested", "retagged");
      else field.value ||= values.name ?? "";
      if (document.activeElement !== document.body) return;
      const buttons = form.querySelectorAll(".chips button");
      (buttons[Math.min(place, buttons.length - 1)] ?? field).focus();
    });
  });
  document.addEventListener("tags-changed", () => (queue = queue.then(() => send("GET"))));
}

function tickRows() {
  const actions = document.getElementById("actions");
  const boxes = () => [...document.querySelectorAll("[name=ticked]")];
  let last = null; // the row that Shift and a click reach back to
  let held = null; // the control that had the focus when the list was redrawn

  function count() {
    const [page, everything] = ["tick-page", "everything"].map((id) => document.getElementById(id));
    if (everything?.checked) boxes().forEach((box) => (box.checked = true));
    const ticked = boxes().filter((box) => box.checked).length;
    if (page) page.checked = ticked === boxes().length;
    const total = everything?.checked ? Number(everything.dataset.count) : ticked;
    const sign = document.getElementById("tick-count");
    sign.textContent = sign.dataset.words.replace("{count}", total.toLocaleString(document.documentElement.lang));
    actions.hidden = !ticked && !actions.contains(document.activeElement);
  }

  document.addEventListener("click", ({ target, shiftKey }) => {
    if (!target.matches("#list [type=checkbox]")) return;
    const all = boxes();
    const ends = [all.indexOf(last), all.indexOf(target)].sort((a, b) => a - b);
    const range = shiftKey && ends[0] >= 0 ? all.slice(ends[0], ends[1] + 1) : [];
    for (const box of target.name === "ticked" ? range : all) box.checked = target.checked;
    if (!target.checked) document.querySelectorAll("#everything").forEach((box) => (box.checked = false));
    last = target;
    document.getElementById("news").replaceChildren();
    count();
  });

  // Enter on a ticked row goes straight to the actions, which may be a hundred Tab stops away.
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    if (event.target.matches("#list [type=checkbox]")) actions.querySelector("input").focus();
    else if (event.target.dataset.enter) document.getElementById(event.target.dataset.enter).click();
    else return;
    event.preventDefault();
  });

  document.addEventListener("htmx:beforeSwap", () => (held = document.activeElement));
  document.addEventListener("htmx:afterSwap", () => {
    if (held && !held.isConnected) {
      const controls = [...document.getElementById("list").elements];
      const same = controls.find((control) => control.name === held.name && control.value === held.value);
      (same ?? controls.find((control) => control.name === "ticked"))?.focus();
    }
    count();
  });
  window.addEventListener("pageshow", count);
  count();
}
