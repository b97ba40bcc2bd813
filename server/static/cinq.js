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
