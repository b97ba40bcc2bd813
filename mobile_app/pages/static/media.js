// A course's pictures enlarge, and its recordings play one at a time. Neither picks the choice that it sits in.
const ZOOMS = [1, 2, 4]; // times the size at which the whole picture fits the window
const LEAST_GAIN = 1.4; // over its size in the text
let viewer;

const made = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function enlarge(small, words) {
  const picture = made("img", { src: small.src, alt: small.alt });
  const pane = made("div", { className: "pane", tabIndex: 0 }, picture);
  const button = (label, text, onclick) => made("button", { type: "button", className: "second", ariaLabel: label, onclick }, text);
  const smaller = button(words.smaller, "−", () => zoom(step - 1));
  const larger = button(words.larger, "+", () => zoom(step + 1));
  const close = button(null, words.close, () => viewer.close());
  viewer = made("dialog", { className: "enlarged", ariaLabel: small.alt || words.picture }, pane, made("div", {}, smaller, larger, close));
  viewer.onclose = ({ target }) => target.remove();
  document.body.append(viewer);
  viewer.showModal();
  const fitted = () => Math.min(pane.offsetWidth, (pane.offsetHeight * small.naturalWidth) / small.naturalHeight);
  let step;

  function zoom(wanted) {
    const across = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
    const down = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
    const isFirst = step === undefined;
    step = Math.max(0, Math.min(wanted, ZOOMS.length - 1));
    picture.style.width = `${Math.floor(ZOOMS[step] * fitted())}px`;
    const middle = isFirst ? [0.5, 0.5] : [across, down];
    pane.scrollTo(middle[0] * pane.scrollWidth - pane.clientWidth / 2, middle[1] * pane.scrollHeight - pane.clientHeight / 2);
    smaller.ariaDisabled = step === 0;
    larger.ariaDisabled = step === ZOOMS.length - 1;
  }
  zoom(fitted() >= LEAST_GAIN * small.width ? 0 : 1);
}

export function watchMedia(screen) {
  const pictures = [...screen.querySelectorAll(".text img")];
  // The time may run out, and the screen go, behind an enlarged picture.
  if (viewer?.open && !pictures.some(({ src }) => src === viewer.querySelector("img").src)) viewer.close();
  for (const picture of pictures) {
    const words = JSON.parse(picture.closest("[data-media-words]").dataset.mediaWords);
    const opener = made("button", { type: "button", className: "enlarge", title: words.enlarge, onclick: () => enlarge(picture, words) });
    opener.ariaHasPopup = "dialog";
    picture.replaceWith(opener);
    opener.append(picture);
  }
  for (const control of screen.querySelectorAll(".enlarge, audio")) {
    for (const name of ["click", "keydown"]) control.addEventListener(name, (event) => event.stopPropagation());
  }
}

// Fails if the picture or the recording cannot be had. A second try, so that one dropped connection is not blamed on its author.
export function loaded(media) {
  if (media.decode) return media.decode().catch(() => Object.assign(media, { src: media.src }).decode());
  const heard = () =>
    new Promise((resolve, reject) => {
      if (media.error) reject(media.error);
      Object.assign(media, { onloadedmetadata: resolve, onerror: reject });
    });
  return heard().catch(() => (media.load(), heard()));
}

// For a screen that is drawn again: a recording that is put back at once goes on playing.
export function keepPlayers(screen, before) {
  screen.querySelectorAll("audio").forEach((player, place) => before[place]?.src === player.src && player.replaceWith(before[place]));
}

const pauseOthers = ({ target }) => document.querySelectorAll("audio").forEach((each) => each === target || each.pause());
document.addEventListener("play", pauseOthers, true);
