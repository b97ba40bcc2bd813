"""Stacked maths, laid out by ziamath in the phone's own typeface and drawn as a small alpha mask."""

import io
import math
import threading
from dataclasses import replace
from functools import cache, lru_cache
from xml.etree import ElementTree

import resvg_py
from PIL import Image
from ziafont.font import Font
from ziafont.fonttypes import BBox
from ziafont.glyph import SimpleGlyph
from ziamath import zmath
from ziamath.mathfont import MathFont
from ziamath.styles import MathVariant

from notions.course.richtext import Picture
from notions.formats.text.glyphs import kivy_font
from notions.formats.text.latex_source import FormulaError
from notions.formats.text.mathml import TEXT_SIGNS

PIXELS_PER_EM = 56  # 18 sp text on a 3× screen needs 54
MARGIN, SIDE_MARGIN = 2, 4  # pixels
MAX_WIDTH, MAX_HEIGHT = 36, 24  # em; within the 2048-pixel textures of the cheapest phones
SHADES = 16  # of transparency: edges stay smooth, at four bits a pixel

_FONT_NAME = "cinq"
_ROBOTO_STYLES = {(False, False): "Regular", (False, True): "Italic", (True, False): "Bold", (True, True): "BoldItalic"}
_LAYOUT_LOCK = threading.Lock()  # a font reads its glyphs through one shared file position


@lru_cache(maxsize=4096)
def outline(mathml: str) -> tuple[str, BBox]:
    """The formula as SVG, and its box in whole pixels, measured up from the baseline."""
    try:
        with _LAYOUT_LOCK:
            _register_font()
            formula = zmath.Math(ElementTree.fromstring(mathml), size=PIXELS_PER_EM, font=_FONT_NAME)
            svg = formula.svgxml()
        box = _pixel_box(formula.node.bbox)
    except FormulaError:
        raise
    except Exception as error:  # ziamath has no errors of its own: it fails wherever the tree surprises it
        raise FormulaError("it cannot be laid out; look for an empty or misplaced part") from error
    width, height = box.xmax - box.xmin, box.ymax - box.ymin
    if width > MAX_WIDTH * PIXELS_PER_EM or height > MAX_HEIGHT * PIXELS_PER_EM:
        raise FormulaError(f"a part is more than {MAX_WIDTH} em wide or {MAX_HEIGHT} em high; split it")
    svg.attrib.update(width=str(width), height=str(height), viewBox=f"{box.xmin} {-box.ymax} {width} {height}")
    return ElementTree.tostring(svg, encoding="unicode"), box


@lru_cache(maxsize=4096)
def draw(mathml: str) -> Picture:
    svg, box = outline(mathml)
    drawing = Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True)))
    alpha = _evenly_margined(drawing.getchannel("A"))
    width, height, depth = (round(pixels / PIXELS_PER_EM, 4) for pixels in (*alpha.size, -box.ymin))
    return Picture(_mask(alpha), width, height, depth)


def _pixel_box(box: BBox) -> BBox:
    return BBox(
        math.floor(min(box.xmin, 0)) - MARGIN,
        math.ceil(max(box.xmax, 0)) + MARGIN,
        math.floor(min(box.ymin, 0)) - MARGIN,
        math.ceil(max(box.ymax, 0)) + MARGIN,
    )


def _evenly_margined(alpha: Image.Image) -> Image.Image:
    """ziamath leaves space after a fraction and none before it."""
    ink = alpha.getbbox()
    return alpha.crop((ink[0] - SIDE_MARGIN, 0, ink[2] + SIDE_MARGIN, alpha.height)) if ink else alpha


def _mask(alpha: Image.Image) -> bytes:
    step = 255 // (SHADES - 1)
    mask = alpha.point([round(shade / step) for shade in range(256)])
    mask.putpalette([255, 255, 255] * SHADES)
    png = io.BytesIO()
    mask.save(png, "PNG", bits=4, transparency=bytes(range(0, 256, step)))
    return png.getvalue()


class _TextGlyph(SimpleGlyph):
    """A glyph of the text font, in the units of the maths font and in the place of one of its glyphs."""

    def __init__(self, glyph: SimpleGlyph, index: int, font: Font) -> None:
        scale = font.info.layout.unitsperem / glyph.font.info.layout.unitsperem
        strokes = [stroke.xform(scale, 0, 0, scale, 0, 0, 1, 1) for stroke in glyph.operators]
        super().__init__(index, strokes, BBox(*(side * scale for side in glyph.bbox)), font)
        self.id = glyph.id
        self._advance: int = round(glyph.advance() * scale)

    def advance(self, nextchr: SimpleGlyph | None = None) -> int:
        return self._advance


class _PhoneFont(MathFont):
    """ziamath's font for roots, brackets and layout, with Roboto's letters and digits.

    Its own sans-serif letters are lighter and smaller than Roboto's, which shows in the middle of a line.
    """

    def __init__(self) -> None:
        super().__init__(zmath.fontname, PIXELS_PER_EM)
        self._text_glyphs: dict[tuple[str, bool, bool], _TextGlyph] = {}
        self.gsub = None  # or powers would go back to serif forms
        # Full-size fractions, drawn tight enough for a line of text, with the bar level with Roboto's minus.
        self.math.consts = replace(
            self.math.consts,
            axisHeight=320,
            fractionNumeratorDisplayStyleShiftUp=520,
            fractionDenominatorDisplayStyleShiftDown=560,
            fractionNumDisplayStyleGapMin=140,
            fractionDenomDisplayStyleGapMin=140,
            radicalDisplayStyleVerticalGap=130,
        )

    def findglyph(self, char: str, variant: MathVariant) -> SimpleGlyph:
        text_font = _roboto(variant.bold, variant.italic and char.isalpha())
        if (char.isalnum() or char in TEXT_SIGNS) and text_font.glyphindex(char):
            if (key := (char, variant.bold, variant.italic)) not in self._text_glyphs:
                self._text_glyphs[key] = _TextGlyph(text_font.glyph(char), self.glyphindex(char), self)
            return self._text_glyphs[key]
        if not self.glyphindex(char):
            raise FormulaError(f"the character {char} (U+{ord(char):04X}) is not in the maths font")
        return super().findglyph(char, variant)


@cache
def _roboto(bold: bool, italic: bool) -> Font:
    return Font(str(kivy_font(f"Roboto-{_ROBOTO_STYLES[bold, italic]}")))


@cache
def _register_font() -> None:
    zmath.loadedfonts[_FONT_NAME] = _PhoneFont()
