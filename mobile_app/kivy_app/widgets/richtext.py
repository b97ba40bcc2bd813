"""Widgets that show a typeset document or plain words, as high as their content."""

import math
from bisect import bisect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.graphics import Color, InstructionGroup, PopMatrix, PushMatrix, Rectangle, Translate
from kivy.metrics import sp
from kivy.properties import ColorProperty, NumericProperty, ObjectProperty, StringProperty
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import PALETTE, PAPER, TYPE, Colour
from mobile_app.kivy_app.widgets.cards import unsized
from mobile_app.kivy_app.widgets.flow import ABOVE, BELOW, Photo, Placed, Recording, Run, Sources
from mobile_app.kivy_app.widgets.fonts import text_texture
from mobile_app.kivy_app.widgets.media import MediaButton, PictureButton, SoundButton
from mobile_app.kivy_app.widgets.pictures import formula_texture, halved_formula_texture
from mobile_app.kivy_app.widgets.sheet import Sheet
from notions.course.richtext import Alignment, Block, Document, Picture, Span

HALVED_UNDER = 28  # pixels to the em; a formula shrunk by more than half would lose its thin strokes


class RichText(Widget):
    """A document, wrapped to the widget's width. `font_size` is in sp; `media` gives a file's bytes."""

    document = ObjectProperty(Document())
    font_size = NumericProperty()
    color = ColorProperty()

    def __init__(
        self,
        document: Document,
        pictures: Mapping[str, Picture],
        media: Callable[[str], bytes] | None = None,
        font_size: float | None = None,
        color: Colour | None = None,
        align: Alignment = "left",
        **kwargs: Any,
    ) -> None:
        super().__init__(
            document=document, font_size=font_size or TYPE.body, color=color or PALETTE.text, **unsized(kwargs)
        )
        self.size_hint_y = None
        self.sheet = Sheet(Sources(pictures, media), sp(self.font_size), 0, align)
        self.buttons: list[MediaButton] = []
        self._marks, self._origin = InstructionGroup(), Translate()
        for instruction in (PushMatrix(), self._origin, self._marks, PopMatrix()):
            self.canvas.add(instruction)
        # Textures wait for the frame, by when the layouts around have settled on a width.
        self._paint_soon = Clock.create_trigger(self._paint, -1)
        self.bind(width=self._wrap, document=self._wrap, font_size=self._wrap, color=self._paint_soon)
        self.bind(pos=self._move, height=self._move)
        self._paint_soon()

    @property
    def line_height(self) -> int:
        return math.ceil((ABOVE + BELOW) * float(sp(self.font_size)))

    def on_touch_down(self, touch: Any) -> bool:
        """Only its pictures and recordings take one, even when it is disabled, which in Kivy would swallow any."""
        return any(button.dispatch("on_touch_down", touch) for button in self.buttons)

    def _wrap(self, *_: object) -> None:
        if self.width > 0:
            self.sheet = self._laid_out(self.document)
            self.height = math.ceil(self.sheet.height)
            self._paint_soon()

    def _laid_out(self, document: Document) -> Sheet:
        sheet = Sheet(self.sheet.sources, sp(self.font_size), self.width, self.sheet.align)
        sheet.write(document)
        return sheet

    def _move(self, *_: object) -> None:
        # Text is sharp only on whole pixels. Kivy's cached `top` is still the old one at this point.
        self._origin.xy = round(self.x), round(self.y + self.height)
        left, top = self._origin.xy
        media = (placed for placed in self.sheet.placed if isinstance(placed.box.content, Photo | Recording))
        for number, placed in enumerate(media):
            if number == len(self.buttons):  # kept when the text wraps again, since it may be playing
                self._add_button(placed.box.content)
            button, box = self.buttons[number], placed.box
            button.size = box.width, box.height
            button.pos = left + round(placed.x), top + round(box.top) - round(placed.baseline) - box.height

    def _add_button(self, content: Any) -> None:
        if isinstance(content, Photo):
            self.buttons.append(PictureButton(content.texture))
        else:
            self.buttons.append(SoundButton(partial(self.sheet.sources.sound, content.name)))
        self.add_widget(self.buttons[-1])

    def _paint(self, *_: object) -> None:
        if self.sheet.width != self.width:
            self._wrap()
        self._move()
        self._marks.clear()
        for patch in self.sheet.patches:
            self._marks.add(Color(*patch.colour))
            bottom = -round(patch.top + patch.height)
            self._marks.add(Rectangle(pos=(patch.x, bottom), size=(patch.width, -round(patch.top) - bottom)))
        for placed in self.sheet.placed:
            self._paint_box(placed)

    def _paint_box(self, placed: Placed) -> None:
        box, content = placed.box, placed.box.content
        size = (box.width, box.height)
        if isinstance(content, Run):
            if content.text.isspace():
                return
            texture = text_texture(content.text, content.face)
            size = (texture.width * box.scale, texture.height * box.scale)
        elif isinstance(content, Photo):
            texture = content.texture
        elif isinstance(content, Recording):
            return
        else:
            is_small = box.width / content.width < HALVED_UNDER
            texture = (halved_formula_texture if is_small else formula_texture)(content.png)
        top = round(box.top) - round(placed.baseline)
        corner = round(placed.x), top - size[1]
        self._marks.add(Color(*(PAPER if isinstance(content, Photo) else self.color)))
        if isinstance(content, Photo):
            self._marks.add(Rectangle(pos=corner, size=size))
        self._marks.add(Rectangle(texture=texture, pos=corner, size=size))


class Text(RichText):
    """Plain words that wrap. Nothing in them is Markdown or markup, and no words take no room."""

    text = StringProperty()

    def __init__(
        self,
        text: str = "",
        font_size: float | None = None,
        color: Colour | None = None,
        *,
        bold: bool = False,
        align: Alignment = "left",
        most_lines: int | None = None,
        **kwargs: Any,
    ) -> None:
        self._bold, self.most_lines = bold, most_lines
        super().__init__(_plain(text, bold), {}, None, font_size, color, align, text=text, **kwargs)
        self.bind(text=self._rewrite)

    def _laid_out(self, document: Document) -> Sheet:
        """Past `most_lines`, the text is cut short with an ellipsis."""
        sheet = super()._laid_out(document)
        room = (self.most_lines or math.inf) * self.line_height + 1
        if sheet.height <= room:
            return sheet
        return self._cut(max(0, bisect(range(len(self.text)), room, key=lambda kept: self._cut(kept).height) - 1))

    def _cut(self, kept: int) -> Sheet:
        return super()._laid_out(_plain(self.text[:kept].rstrip() + "…", self._bold))

    def _rewrite(self, *_: object) -> None:
        self.document = _plain(self.text, self._bold)


def caption(text: str) -> Text:
    return Text(text, TYPE.caption, PALETTE.muted)


def _plain(text: str, bold: bool) -> Document:
    return Document((Block(spans=(Span(text, bold=bold),)),) if text else ())
