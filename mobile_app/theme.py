"""The one palette, type scale and set of spacings."""

from dataclasses import dataclass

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
CLEAR: Colour = (0.0, 0.0, 0.0, 0.0)

PALETTE = LIGHT
TYPE = TypeScale()

# In dp.
GAP = 12
MARGIN = 16
RADIUS = 14
TOUCH_TARGET = 48
COLUMN_WIDTH = 640  # the widest that a page's content grows, on a tablet
