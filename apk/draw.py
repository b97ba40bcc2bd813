"""Draws the icons and the presplash, the five of a die, in the app's colours: `python -m apk.draw`."""

from pathlib import Path

from PIL import Image, ImageDraw

from mobile_app.kivy_app.theme import LIGHT

_SMOOTHING = 4  # Pillow's shapes have hard edges, so they are drawn larger and reduced
_PIPS = (-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)
_BLUE, _WHITE = (tuple(round(255 * part) for part in colour) for colour in (LIGHT.primary, LIGHT.on_primary))


def die(pixels: int, spread: float, corner: float | None) -> Image.Image:
    """`spread` is a pip's offset from the middle and `corner` the face's radius, in sides. No corner, no face."""
    side = pixels * _SMOOTHING
    picture = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(picture)
    if corner is not None:
        pen.rounded_rectangle((0, 0, side, side), corner * side, _BLUE)
    for across, down in _PIPS:
        pen.circle((side * (0.5 + across * spread), side * (0.5 + down * spread)), 0.46 * spread * side, _WHITE)
    return picture.reduce(_SMOOTHING)


if __name__ == "__main__":
    pictures = {
        "icon": die(192, 0.21, corner=0.22),
        # A launcher may crop an adaptive icon to a circle 66/108 of its side across.
        "icon_foreground": die(432, 0.13, corner=None),
        "icon_background": Image.new("RGBA", (432, 432), _BLUE),
        "presplash": die(720, 0.09, corner=0),
    }
    for name, picture in pictures.items():
        picture.save(Path(__file__).with_name(f"{name}.png"), optimize=True)
    # A launcher may crop a maskable icon to a circle 4/5 of its side across, and iOS rounds the corners itself.
    for_the_web = {
        "192": pictures["icon"],
        "512": die(512, 0.21, corner=0.22),
        "maskable": die(512, 0.16, corner=0),
        "apple": die(180, 0.21, corner=0),
    }
    for name, picture in for_the_web.items():
        picture.save(Path(__file__).parents[1] / f"mobile_app/web/static/icon-{name}.png", optimize=True)
