"""The light and dark palettes, the type scale and the spacings."""

from collections.abc import Callable
from dataclasses import dataclass, replace

Colour = tuple[float, float, float, float]


def _rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return (red / 255, green / 255, blue / 255, 1.0)


@dataclass(frozen=True)
class Palette:
    """Each text colour meets WCAG AA on the background, on a surface and on every soft colour."""

    background: Colour
    surface: Colour
    sunken: Colour  # code, table headers, disabled buttons
    line: Colour  # decoration only
    outline: Colour  # the edge of a control
    text: Colour
    muted: Colour
    primary: Colour
    primary_pressed: Colour
    primary_soft: Colour
    on_primary: Colour
    right: Colour
    right_soft: Colour
    wrong: Colour
    wrong_soft: Colour


@dataclass(frozen=True)
class TypeScale:
    """Font sizes in sp."""

    caption: float = 14
    body: float = 16
    question: float = 18
    heading: float = 20
    title: float = 26


LIGHT = Palette(
    background=_rgb("F5F6FA"),
    surface=_rgb("FFFFFF"),
    sunken=_rgb("EAEDF3"),
    line=_rgb("D9DEE8"),
    outline=_rgb("7F889B"),
    text=_rgb("1B2333"),
    muted=_rgb("566075"),
    primary=_rgb("2F55C8"),
    primary_pressed=_rgb("22409B"),
    primary_soft=_rgb("E6ECFC"),
    on_primary=_rgb("FFFFFF"),
    right=_rgb("17703F"),
    right_soft=_rgb("E2F5E9"),
    wrong=_rgb("B3302A"),
    wrong_soft=_rgb("FCEAE7"),
)
DARK = Palette(
    background=_rgb("12161F"),
    surface=_rgb("1C2230"),
    sunken=_rgb("272E3F"),
    line=_rgb("343C50"),
    outline=_rgb("7A849A"),
    text=_rgb("E9ECF4"),
    muted=_rgb("A8B1C5"),
    primary=_rgb("93B0FF"),
    primary_pressed=_rgb("B9CBFF"),
    primary_soft=_rgb("222F55"),
    on_primary=_rgb("0E1A3C"),
    right=_rgb("6FD69B"),
    right_soft=_rgb("163325"),
    wrong=_rgb("FF9D94"),
    wrong_soft=_rgb("40211F"),
)
CLEAR: Colour = (0.0, 0.0, 0.0, 0.0)

PAPER = LIGHT.surface  # under a course's images, whose dark lines on nothing would vanish in the dark


# `use_look` changes these two in place: read them as a widget is built, never at import or in a default argument.
PALETTE = replace(LIGHT)
TYPE = TypeScale()
AFTER_NEW_LOOK: list[Callable[[], object]] = []

# In dp.
GAP = 12
MARGIN = 16
RADIUS = 14
TOUCH_TARGET = 48
COLUMN_WIDTH = 640  # the widest that a page's content grows, on a tablet


def use_look(dark: bool, text_scale: float) -> None:
    """For the window's ground, and for every widget built from now on."""
    vars(PALETTE).update(vars(DARK if dark else LIGHT))
    vars(TYPE).update({name: size * text_scale for name, size in vars(TypeScale()).items()})
    for follow in AFTER_NEW_LOOK:
        follow()
