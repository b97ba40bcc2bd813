"""Each kind of block as a widget. Inputs, charts and the map are slow to import, so home does without them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.theme import CLEAR, PALETTE, TOUCH_TARGET, TYPE, Colour
from mobile_app.kivy_app.widgets.buttons import IconButton, PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Card, Column, Row, TapCard
from mobile_app.kivy_app.widgets.fonts import use_course_font
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.long_list import LongList
from mobile_app.kivy_app.widgets.meter import Meter, Steps
from mobile_app.kivy_app.widgets.richtext import RichText, Text, caption
from mobile_app.screens import blocks
from mobile_app.screens.blocks import Action, Block, Tone, Words
from mobile_app.screens.icons import IconName

_TYPING_PAUSE = 0.1  # seconds
_TICKS_A_ROW = 10


def ink_of(tone: Tone) -> Colour:
    return {"plain": PALETTE.line, "main": PALETTE.primary}.get(tone) or getattr(PALETTE, tone)


@dataclass(frozen=True)
class Painter:
    act: Callable[[Action], object]
    on_change: Callable[[], object]  # of any input
    on_submit: Callable[[], object]

    def draw(self, block: Block) -> Widget:
        return _DRAWINGS[type(block)](self, block)

    def _tap(self, action: Action | None) -> Callable[[], object] | None:
        return partial(self.act, action) if action else None

    def _words(self, words: Words) -> Widget:
        return Text(words) if isinstance(words, str) else self._passage(words)

    def _text(self, block: blocks.Text) -> Widget:
        if block.style == "heading":
            return Column(Text(block.words, TYPE.question, bold=True), padding=(0, dp(8), 0, 0))
        if block.sign:
            from mobile_app.kivy_app.widgets.signs import Badge

            return Row(Badge(block.sign), caption(block.words), spacing=dp(6))
        if block.style == "tags":
            return Text(block.words, TYPE.caption, PALETTE.primary)
        return caption(block.words) if block.style == "caption" else Text(block.words)

    def _passage(self, block: blocks.Passage) -> Widget:
        use_course_font(block.release)
        typeset, size = block.release.text(block.chapter).typeset, TYPE.question if block.style == "question" else None
        return RichText(typeset.documents[block.source], typeset.pictures, block.release.media, size)

    def _button(self, block: blocks.Button) -> Widget:
        kind = PrimaryButton if block.main else QuietButton
        return kind(block.label, self._tap(block.action), disabled=not block.action)

    def _link(self, block: blocks.Link) -> Widget:
        ink = PALETTE.primary if block.marked else PALETTE.muted
        kicker = [Text(block.kicker, TYPE.caption, ink, bold=block.marked)] if block.kicker else []
        title = Text(block.title, bold=bool(block.action or not block.icon))
        words = Column(*kicker, title, *map(self.draw, block.details), spacing=dp(3))
        if block.action:
            icon = [Icon(block.icon, PALETTE.primary)] if block.icon else []
            row = Row(*icon, words, Icon("chevron", PALETTE.muted), spacing=dp(12 if icon else 4))
            return TapCard(
                row, on_tap=self._tap(block.action), border=PALETTE.primary if block.marked else PALETTE.line
            )
        if block.icon:
            return Card(Row(Icon(block.icon, PALETTE.muted), words), fill=CLEAR, border=CLEAR, padding=(dp(16), dp(6)))
        return Card(words)

    def _tile(self, block: blocks.Link) -> Widget:
        icon, words = Icon(block.icon, PALETTE.primary, 32), Text(block.title, TYPE.caption, bold=True, align="center")
        return TapCard(icon, words, on_tap=self._tap(block.action), spacing=dp(6), padding=(dp(2), dp(14)))

    def _banner(self, block: blocks.Banner) -> Widget:
        icon: list[Widget] = [Icon(block.icon, PALETTE.primary, 48, pos_hint={"x": 0})] if block.icon else []
        ink, fill = (PALETTE.right, PALETTE.right_soft) if block.is_festive else (PALETTE.primary, PALETTE.primary_soft)
        if block.is_festive:
            from mobile_app.kivy_app.widgets.stars import Stars

            icon = [Stars()]
        title = Text(block.title, TYPE.title, ink, bold=True)
        content = *icon, caption(block.kicker), title, Text(block.words), *map(self.draw, block.details)
        look = {"spacing": dp(4), "padding": dp(18), "fill": fill, "border": fill}
        return TapCard(*content, on_tap=self._tap(block.action), **look) if block.action else Card(*content, **look)

    def _group(self, block: blocks.Group) -> Widget:
        if block.layout == "list":
            return LongList(map(self.draw, block.blocks), spacing=dp(8))
        if block.layout == "tiles":
            return Row(*(self._tile(each) for each in block.blocks if isinstance(each, blocks.Link)), spacing=dp(8))
        content = list(map(self.draw, block.blocks))
        for widget in content:
            if block.layout == "row" and isinstance(widget, PrimaryButton):
                widget.size_hint_x = 2
        return Row(*content) if block.layout == "row" else Card(*content, spacing=dp(8))

    def _meter(self, block: blocks.Meter) -> Widget:
        return Column(
            Meter(block.share, ink_of(block.tone)), caption(block.words), spacing=dp(4), padding=(0, dp(4), 0, 0)
        )

    def _steps(self, block: blocks.Steps) -> Widget:
        words = [caption(block.words)] if block.words else []
        return Column(Steps(list(map(ink_of, block.tones))), *words, padding=(0, dp(4), 0, 0))

    def _verdict(self, block: blocks.Verdict) -> Widget:
        ink = ink_of(block.tone)
        return Row(Icon(block.icon, ink), Text(block.words, TYPE.question, ink, bold=True), spacing=dp(6))

    def _ticks(self, block: blocks.Ticks) -> Widget:
        icons = [
            Icon("tick", PALETTE.right) if each.tone == "right" else Icon("cross", PALETTE.muted)
            for each in block.verdicts
        ]
        rows = (Row(*icons[n : n + _TICKS_A_ROW], spacing=dp(2)) for n in range(0, len(icons), _TICKS_A_ROW))
        return Column(*rows, spacing=dp(4))

    def _tabs(self, block: blocks.Tabs) -> Widget:
        from mobile_app.kivy_app.widgets.tabs import Tabs

        def choose(number: int) -> None:
            if action := block.tabs[number].action:
                self.act(action)

        labels = {number: tab.label for number, tab in enumerate(block.tabs)}
        return Column(caption(block.label), Tabs(labels, block.chosen, choose), spacing=dp(4))

    def _pager(self, block: blocks.Pager) -> Widget:
        def arrow(icon: IconName, button: blocks.Button) -> Widget:
            if button.action:
                return IconButton(icon, self._tap(button.action))
            return Widget(size_hint=(None, None), size=[dp(TOUCH_TARGET)] * 2)

        title = Text(block.title, TYPE.question, bold=True, align="center")
        words = Column(title, Text(block.words, TYPE.caption, PALETTE.muted, align="center"), spacing=dp(2))
        return Row(arrow("chevron_left", block.previous), words, arrow("chevron", block.next), spacing=0)

    def _search(self, block: blocks.Search) -> Widget:
        from mobile_app.kivy_app.widgets.fields import TextField

        field = TextField(block.label, block.typed)
        field.search_soon = Clock.create_trigger(
            lambda _: field.parent and self.act(replace(block.place, q=field.text)), _TYPING_PAUSE, release_ref=False
        )
        field.bind(text=lambda *_: field.search_soon())
        return field

    def _input(self, block: blocks.Field | blocks.Options | blocks.Pairs) -> Widget:
        from mobile_app.kivy_app.widgets.inputs import Pairing, Picking, PickingAcross, Typing

        if isinstance(block, blocks.Field):
            return Typing(block, self.on_change, self.on_submit)
        if isinstance(block, blocks.Pairs):
            return Pairing(block, self._words, self.on_change)
        return PickingAcross(block) if block.layout == "across" else Picking(block, self._words, self.on_change)

    def _order(self, block: blocks.Order) -> Widget:
        from mobile_app.kivy_app.widgets.ordering import Ordering

        return Ordering(block, self._words, self.on_change, self.on_submit)

    def _listed(self, block: blocks.Listed) -> Widget:
        lines = list(map(self._words, block.lines))
        if block.is_numbered:
            from mobile_app.kivy_app.widgets.inputs import letter_label

            lines = [Row(letter_label(str(number)), line, spacing=dp(4)) for number, line in enumerate(lines, 1)]
        return Column(*lines, spacing=dp(4))

    def _fold(self, block: blocks.Fold) -> Widget:
        from mobile_app.kivy_app.widgets.fold import Fold

        return Fold(block.label, map(self.draw, block.blocks))

    def _marked(self, block: blocks.Marked) -> Widget:
        from mobile_app.kivy_app.widgets.inputs import OptionCard

        option = OptionCard(self._words(block.words), letter=block.letter)
        option.words.add(*map(self.draw, block.notes))
        if verdict := block.verdict:
            option.look(verdict.icon, ink_of(verdict.tone), getattr(PALETTE, f"{verdict.tone}_soft"))
        else:
            option.look("", PALETTE.line, PALETTE.surface)
        return option

    def _node(self, block: blocks.Node) -> Widget:
        from mobile_app.kivy_app.widgets.map import NodeCard

        return NodeCard(block, partial(self.act, block.action))

    def _trail(self, block: blocks.Trail) -> Widget:
        from mobile_app.kivy_app.widgets.map import TrailColumn

        return TrailColumn(list(map(self.draw, block.rows)), block.arrows)

    def _arrow_key(self, block: blocks.ArrowKey) -> Widget:
        from mobile_app.kivy_app.widgets.signs import SampleArrow

        return Row(SampleArrow(block.in_the_way), caption(block.words), spacing=dp(6))

    def _chart(self, block: blocks.Chart) -> Widget:
        from mobile_app.kivy_app.widgets.chart import LevelLine, PracticeBars

        first = Text(block.columns[0].name, TYPE.caption, PALETTE.muted, size_hint_x=1.2)
        ends = Row(first, Text(block.columns[-1].name, TYPE.caption, PALETTE.muted, align="right"), spacing=0)
        plot = [LevelLine(block)] if block.kind == "line" else [PracticeBars(block), ends]
        return Column(Text(block.label, bold=True), *plot, spacing=dp(4))


_DRAWINGS: dict[type[Block], Callable[[Painter, Any], Widget]] = {
    blocks.Text: Painter._text,
    blocks.Passage: Painter._passage,
    blocks.Button: Painter._button,
    blocks.Link: Painter._link,
    blocks.Banner: Painter._banner,
    blocks.Group: Painter._group,
    blocks.Meter: Painter._meter,
    blocks.Steps: Painter._steps,
    blocks.Verdict: Painter._verdict,
    blocks.Ticks: Painter._ticks,
    blocks.Tabs: Painter._tabs,
    blocks.Pager: Painter._pager,
    blocks.Search: Painter._search,
    blocks.Field: Painter._input,
    blocks.Options: Painter._input,
    blocks.Pairs: Painter._input,
    blocks.Order: Painter._order,
    blocks.Listed: Painter._listed,
    blocks.Fold: Painter._fold,
    blocks.Marked: Painter._marked,
    blocks.Node: Painter._node,
    blocks.Trail: Painter._trail,
    blocks.ArrowKey: Painter._arrow_key,
    blocks.Chart: Painter._chart,
}
