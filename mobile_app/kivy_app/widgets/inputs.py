"""The blocks that a student enters something in, and a choice as it looks once it is marked."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.display import on_phone
from mobile_app.kivy_app.theme import GAP, MARGIN, PALETTE, Colour
from mobile_app.kivy_app.widgets.cards import Column, Row, TapCard
from mobile_app.kivy_app.widgets.fields import TextField
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.keypad import Keypad
from mobile_app.kivy_app.widgets.page import keep_in_view
from mobile_app.kivy_app.widgets.richtext import Text, caption
from mobile_app.kivy_app.widgets.tabs import Tabs
from mobile_app.screens.blocks import Field, Options, Pairs, Words
from mobile_app.screens.icons import IconName
from notions.invitation import is_link

Show = Callable[[Words], Widget]
Callback = Callable[[], object]


class Input(Column):
    """The screen's main action waits until each of its inputs is ready."""

    @property
    def entered(self) -> dict[str, list[str]]:
        raise NotImplementedError

    @property
    def is_ready(self) -> bool:
        return all(self.entered.values())


class OptionCard(TapCard):
    """An icon, a letter if the choices have them, and words that more can be added under."""

    def __init__(
        self, content: Widget, icon: IconName = "", on_tap: Callable[[], object] | None = None, letter: str = ""
    ) -> None:
        self.icon = Icon(icon, PALETTE.outline)
        self.words = Column(content, spacing=dp(4), pos_hint={"center_y": 0.5})
        self.letter: Any = letter_label(letter) if letter else None
        super().__init__(
            self.icon,
            *filter(None, [self.letter]),
            self.words,
            on_tap=on_tap,
            orientation="horizontal",
            padding=(dp(GAP), dp(GAP), dp(MARGIN), dp(GAP)),
            border=PALETTE.outline,
        )

    def look(self, icon: IconName, ink: Colour, fill: Colour) -> None:
        self.icon.name, self.icon.color, self.border, self.fill = icon, ink, ink, fill

    def select(self, selected: bool, icon: IconName) -> None:
        if selected:
            self.look(icon, PALETTE.primary, PALETTE.primary_soft)
        else:
            self.look(icon, PALETTE.outline, PALETTE.surface)


def letter_label(letter: str) -> Text:
    text = Text(letter, bold=True, size_hint_x=None, pos_hint={"center_y": 0.5})
    text.width = 1.3 * sp(text.font_size)  # room for two digits
    return text


class Picking(Input):
    """One choice has round marks, and several have square ones."""

    def __init__(self, block: Options, show: Show, on_change: Callback) -> None:
        label = partial(Text, bold=True) if block.layout == "one" else caption
        super().__init__(*[label(block.label)] if block.label else [], spacing=dp(8))
        self._name, self._several, self._on_change = block.name, block.layout == "several", on_change
        self._picked: set[str] = set()
        self._icons: tuple[IconName, IconName] = ("box", "box_on") if self._several else ("ring", "ring_on")
        self.options = {
            each.value: OptionCard(show(each.words), self._icons[0], partial(self._pick, each.value), each.letter)
            for each in block.options
        }
        self.add(*self.options.values())

    @property
    def entered(self) -> dict[str, list[str]]:
        return {self._name: sorted(self._picked)}

    def _pick(self, value: str) -> None:
        self._picked = self._picked ^ {value} if self._several else {value}
        for each, option in self.options.items():
            option.select(each in self._picked, self._icons[each in self._picked])
        self._on_change()


class PickingAcross(Input):
    def __init__(self, block: Options) -> None:
        self._name, self._tabs = block.name, Tabs({each.value: str(each.words) for each in block.options}, block.chosen)
        super().__init__(caption(block.label), self._tabs, spacing=dp(4))

    @property
    def entered(self) -> dict[str, list[str]]:
        return {self._name: [self._tabs.chosen]}


class Typing(Input):
    """A keypad takes the place of the phone's keyboard. A link that is pasted in is sent at once."""

    def __init__(self, block: Field, on_change: Callback, on_submit: Callback) -> None:
        self.block, self._before = block, ""
        self._is_answer = block.kind in ("answer", "number", "maths")
        self.field: TextField = TextField(
            block.label if self._is_answer else block.hint,
            block.value,
            on_submit,
            password=block.kind in ("password", "new password", "pin"),
            input_type="number" if block.kind == "pin" else "null",
            keyboard_suggestions=False,  # they would spell an answer, or correct a code
            keyboard_mode="managed" if block.keys and on_phone() else "auto",
            unfocus_on_touch=not block.keys,
            input_filter=lambda typed, _from_undo: typed[: max(0, block.longest - len(self.field.text))],
        )
        self.keypad = Keypad(self.field, block.keys, block.more_keys) if block.keys else None
        self.reading = caption(" ") if block.kind == "maths" else None
        label = Text(block.title, bold=True) if block.title else None if self._is_answer else caption(block.label)
        shown = [label, self.field, self.reading, None if block.title else self.keypad]
        super().__init__(*filter(None, shown), spacing=dp(8 if block.keys else 4))
        if block.title:
            self.field.input.bind(focus=self._take_keypad)
        self._submit_soon = Clock.create_trigger(lambda _: on_submit())
        self.field.bind(text=lambda *_: on_change())
        if self.reading:
            self.field.bind(text=self._show_reading)
        if block.kind == "link":
            self.field.bind(text=self._note_paste)

    @property
    def entered(self) -> dict[str, list[str]]:
        return {self.block.name: [self.field.text]}

    @property
    def is_ready(self) -> bool:
        return not self._is_answer or bool(self.field.text.strip())

    def _take_keypad(self, _line: object, focused: bool) -> None:
        """Among several answers, only the one that is being typed shows its keys."""
        for each in self.parent.children if focused and self.parent else ():
            if isinstance(each, Typing) and each.keypad:
                each.remove_widget(each.keypad)
        if focused and self.keypad:
            self.add(self.keypad)
            keep_in_view(self)

    def _show_reading(self, _field: object, text: str) -> None:
        from notions.course.typed.readings import preview

        if self.reading:
            self.reading.text = preview(text, self.block.language) or " "  # it keeps its line, so that no key moves

    def _note_paste(self, _field: object, text: str) -> None:
        """A link that is being typed is left alone until the student presses the button."""
        if is_link(text) and len(text) > max(len(self._before) + 1, len("cinq:")):
            self._submit_soon()
        self._before = text if is_link(text) else ""


class Pairing(Input):
    """One prompt at a time is open, with the matches under it. Picking one closes it and opens the next."""

    def __init__(self, block: Pairs, show: Show, on_change: Callback) -> None:
        super().__init__(spacing=dp(8))
        self._name, self._show, self._on_change = block.name, show, on_change
        self._given: dict[int, str] = {}
        self._open: int | None = None
        self.prompts = [OptionCard(show(each), on_tap=partial(self._toggle, n)) for n, each in enumerate(block.prompts)]
        self.matches = {
            each.value: OptionCard(show(each.words), on_tap=partial(self._give, each.value, each.words))
            for each in block.matches
        }
        self._drawer = Column(*self.matches.values(), spacing=dp(6), padding=(dp(2 * GAP), 0, 0, dp(6)))
        self.add(*self.prompts)
        self._toggle(0)

    @property
    def entered(self) -> dict[str, list[str]]:
        return {f"{self._name}-{n}": [self._given[n]] if n in self._given else [] for n in range(len(self.prompts))}

    def _toggle(self, prompt: int | None) -> None:
        self._open = None if prompt == self._open else prompt
        self.remove_widget(self._drawer)
        for number, option in enumerate(self.prompts):
            option.select(number == self._open, "down" if number == self._open else "chevron")
        if self._open is not None:
            given, card = self._given.get(self._open), self.prompts[self._open]
            for value, option in self.matches.items():
                option.select(value == given, "ring_on" if value == given else "ring")
            self.add_widget(self._drawer, index=self.children.index(card))
            keep_in_view(card, self._drawer)

    def _give(self, value: str, match: Words) -> None:
        if self._open is not None:
            self._given[self._open] = value
            words = self.prompts[self._open].words
            words.clear_widgets(words.children[:-1])
            words.add(Row(Icon("arrow", PALETTE.muted, side=18), self._show(match), spacing=dp(6)))
            self._toggle(next((n for n in range(len(self.prompts)) if n not in self._given), None))
            self._on_change()
