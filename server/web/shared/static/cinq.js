// A part of a page that fails to load says so, and leaves the page as it was.
const unsent = document.getElementById("unsent");

function warn() {
  unsent.hidden = false;
  unsent.scrollIntoView({ block: "nearest" });
}

document.addEventListener("htmx:sendError", warn);
document.addEventListener("htmx:responseError", warn);
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const signedOut = new URL(detail.xhr.responseURL).pathname === "/sign-in/";
  unsent.hidden = true;
  if (signedOut) {
    detail.shouldSwap = false;
    warn();
  }
});

// Signing in again, in another tab, changes the token that forms must carry.
document.addEventListener("htmx:confirm", async (event) => {
  if (unsent.hidden) return;
  event.preventDefault();
  const page = await fetch(location.href).then((reply) => reply.text()).catch(() => "");
  const token = new DOMParser().parseFromString(page, "text/html").querySelector("[name=csrfmiddlewaretoken]");
  if (token) {
    document.body.setAttribute("hx-headers", JSON.stringify({ "X-CSRFToken": token.value }));
    for (const field of document.getElementsByName("csrfmiddlewaretoken")) field.value = token.value;
  }
  event.detail.issueRequest(true);
});

// The server carries a form out once, however often it comes with the same mark.
const marks = new WeakMap();
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.triggeringEvent?.type !== "submit") return;
  if (!marks.has(detail.elt)) marks.set(detail.elt, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  detail.headers["Cinq-Once"] = marks.get(detail.elt);
});
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.xhr.status && !detail.xhr.getResponseHeader("HX-Redirect")) marks.delete(detail.elt);
});
