// Each form of the staff's and the accounts' pages is sent twice at once, as by a double tap. One reply is thrown away.
const first = (address, body, headers) => fetch(address, { method: "POST", body, headers, redirect: "manual" }).catch(() => {});

addEventListener("submit", ({ target: form, submitter, defaultPrevented }) => {
  const body = new FormData(form, submitter);
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  if (!defaultPrevented && body.has("csrfmiddlewaretoken") && !location.pathname.startsWith("/play/")) first(address, body);
});

const { open, setRequestHeader, send } = XMLHttpRequest.prototype;
Object.assign(XMLHttpRequest.prototype, {
  open(method, address, ...rest) {
    Object.assign(this, { address, headers: {} });
    open.call(this, method, address, ...rest);
  },
  setRequestHeader(name, value) {
    setRequestHeader.call(this, name, (this.headers[name] = value));
  },
  send(body) {
    if ("Cinq-Once" in this.headers) first(this.address, body, this.headers);
    send.call(this, body);
  },
});
