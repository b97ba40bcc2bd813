"""One row of a question table as a question."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from notions.course.marking import Marking, form_named
from notions.course.numbers import read_number
from notions.course.question import TYPED_KINDS, Choice, Difficulty, Kind, Question
from notions.errors import Refused
from notions.formats.banks.from_text import from_text
from notions.formats.banks.key_numbers import key_number, note_marks
from notions.formats.banks.pictures import Images
from notions.formats.banks.sheets.columns import KEYS, places_of
from notions.formats.banks.sheets.keys import KeyColumn, Readings, readings_of
from notions.formats.question_rules import LONGEST_TEXT, exact_number, true_or_false
from notions.formats.tables.workbook import MOMENTS, Cell, cell_text, turned_into_date
from notions.plain import folded

Meaning = TypeVar("Meaning")
_MORE_THAN_A_VALUE = re.compile(r"^0\d|[^\d\s.,'’+−–-]")


def _words(meanings: Mapping[Meaning, str]) -> dict[str, Meaning]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split()}


# None: there are choices, and the key tells whether one is right or several.
_KINDS: dict[str, Kind | None] = _words(
    {
        None: "mcq mc multiplechoice multichoice choice qcm choixmultiple",
        "single": "single singlechoice singleanswer qcu",
        "multiple": "multiple ma mr multipleanswer multipleanswers multipleresponse multiselect checkbox checkboxes",
        "truefalse": "truefalse trueorfalse tf vraifaux vraioufaux vf",
        "numeric": "numeric numerical number num numérique",
        "short": "short shortanswer sa fib fillintheblank réponsecourte",
        "expression": "expression algebra algèbre",
        "matching": "matching match mat appariement",
    }
)
_DIFFICULTIES: dict[str, Difficulty] = _words(
    {"easy": "easy facile leicht fácil", "medium": "medium moyen moyenne mittel", "hard": "hard difficult difficile"}
)
_TRUTHS = _words({True: "true vrai wahr verdadero", False: "false faux falsch falso"})
_YES_OR_NO = _TRUTHS | _words({True: "t v yes y oui ja x 1", False: "f no n non nein 0"})
_MONTH = (
    r"(?:jan|feb|f[ée]v|m[aä]r|a[pvb]r|ma[iy]|jun|jul|jui[nl]|aug|ao[uû]|sep|o[ck]t|nov|d[eé][cz])(?:[vrstl]\.?|\.)?"
)
_SHORT_DATE = re.compile(rf"\d\d?(?:-|\. ){_MONTH}|{_MONTH}-\d\d", re.IGNORECASE)  # 04-Mar: 3/4 saved as CSV
_FULL_DATE = re.compile(r"\d\d?([/.])\d\d?\1(?:20)?\d\d|20\d\d-\d\d-\d\d(?: 00:00:00)?")
_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|VALEUR!|NOM ?\?|WERT!)")
_SHOW_PICTURES = ("text", "choice", "wrong", "feedback", "explanation", "hint", *KEYS)  # others go in the question
_ARROW = re.compile(r"\s(?:->|→|=>)\s")


class ColumnLayout:
    """Which columns hold what."""

    def __init__(self, headings: Sequence[str], fields: Sequence[str]) -> None:
        self.headings, self.fields = headings, fields
        self.columns = {name: [column for column, each in enumerate(fields) if each == name] for name in set(fields)}
        self.key_field = next(name for name in fields if name in KEYS)
        self.key = fields.index(self.key_field)
        self.choices, self.feedback = self._by_place("choice"), self._by_place("feedback")
        self.wrong, self.hints = self._by_place("wrong"), self._by_place("hint")

    def _by_place(self, name: str) -> dict[int, int]:
        columns = self.columns.get(name, [])
        return dict(sorted(zip(places_of([self.headings[column] for column in columns]), columns, strict=True)))


@dataclass
class QuestionRow:
    layout: ColumnLayout
    cells: list[Cell]
    pictures: dict[int, list[str]] = field(default_factory=dict)  # addresses, by column
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._texts = [cell_text(cell).strip() for cell in self.cells]
        self._key = self._texts[self.layout.key]
        self._choices = {place: self._texts[at] for place, at in self.layout.choices.items() if self._is_filled(at)}
        self.readings: Readings = readings_of(self._key, self._choices, self.layout.key_field) if self._choices else {}

    def text_in(self, name: str) -> str:
        columns = self.layout.columns.get(name)
        return self._texts[columns[0]] if columns else ""

    def question(self, chapter: str, language: str, keys: KeyColumn, images: Images) -> Question:
        self._check_cells()
        kind, choices = self._kind_and_choices(language, keys, images)
        stem = [self._markdown(self.layout.columns["text"][0], images)]
        for column, name in enumerate(self.layout.fields):
            if name == "image" and self._texts[column]:
                stem.append(images.markdown(self._texts[column]))
            if column in self.pictures and name not in _SHOW_PICTURES:
                stem += self._shown(column, images)
        tolerance = self.cells[self.layout.columns["tolerance"][0]] if self.text_in("tolerance") else 0.0
        return Question(
            id=self.text_in("id"),
            chapter=self.text_in("chapter") or chapter,
            kind=kind,
            text="\n\n".join(filter(None, stem)),
            choices=tuple(choices),
            explanation="".join(self._markdown(at, images) for at in self.layout.columns.get("explanation", ())),
            hints=tuple(filter(None, (self._markdown(at, images) for at in self.layout.hints.values()))),
            tolerance=tolerance if isinstance(tolerance, float) else _tolerance(self.text_in("tolerance"), language),
            marking=Marking(
                form_named(self.text_in("form")),
                self.text_in("unit"),
                bool(self.yes_or_no("unit_required")),
                self.yes_or_no("case"),
            ),
            difficulty=self._difficulty(),
            notions=tuple(filter(None, map(str.strip, self.text_in("notions").split(";")))),
            reserved=bool(self.yes_or_no("reserved")),
            sealed=bool(self.yes_or_no("sealed")),
        )

    def yes_or_no(self, name: str) -> bool | None:
        if (text := self.text_in(name)) and folded(text) not in _YES_OR_NO:
            raise Refused(f"{name} is “{text[:40]}”. Write yes or no.")
        return _YES_OR_NO[folded(text)] if text else None

    def _is_filled(self, column: int) -> bool:
        return bool(self._texts[column]) or column in self.pictures

    def _check_cells(self) -> None:
        if any(self._texts[len(self.layout.fields) :]):
            raise Refused(
                "it has more cells than the header. Put quotation marks around a cell that holds the separator."
            )
        for heading, name, cell, text in zip(
            self.layout.headings, self.layout.fields, self.cells, self._texts, strict=False
        ):
            if not (name and text):
                continue
            if len(text) > LONGEST_TEXT and name != "image":
                raise Refused(f"“{heading}” is longer than {LONGEST_TEXT:,} characters.")
            if _ERROR.fullmatch(text):
                raise Refused(f"“{heading}” holds the error {text}. Format the column as text, and type it again.")
            # A fraction becomes a day of the year in which it was typed, or the first of a month.
            is_history = type(cell) is date and cell.year < 2000 and cell.day > 1
            if name not in ("id", "chapter") and (
                (isinstance(cell, MOMENTS) and not is_history) or _SHORT_DATE.fullmatch(text)
            ):
                raise Refused(f"“{heading}” {turned_into_date(cell)}")
            if isinstance(cell, MOMENTS) or _FULL_DATE.fullmatch(text):
                self.notes.append(f"“{heading}” holds the date {text}. Check that it was not typed as 3/4 or 1-2.")

    def _kind_and_choices(self, language: str, keys: KeyColumn, images: Images) -> tuple[Kind, list[Choice]]:
        word = re.sub(r"[\W_]|question$", "", folded(self.text_in("kind")))
        if word and word not in _KINDS:
            raise Refused(f"its kind is “{self.text_in('kind')[:40]}”, which Cinq does not have.")
        kind = _KINDS.get(word)
        if kind == "matching":
            return kind, [self._pair(text) for text in self._choices.values()]
        if not self._is_filled(self.layout.key):
            raise Refused(f"it has no key: “{self.layout.headings[self.layout.key]}” is empty.")
        has_wrong = any(map(self._is_filled, self.layout.wrong.values()))
        if kind in TYPED_KINDS and (self._choices or has_wrong):
            raise Refused(f"its kind is {kind}, but it has choices. Empty them, or change its kind.")
        if not (self._choices or has_wrong):
            if word and kind in (None, "single", "multiple"):
                raise Refused("it has no choices.")
            return self._without_choices(kind, language)
        choices = self._picked_from(keys, images)
        truths = [_TRUTHS.get(choice.text.lower()) for choice in choices]
        if truths in ([True, False], [False, True]) and choices[0].correct != choices[1].correct:
            true, false = choices if truths[0] else reversed(choices)
            return "truefalse", list(true_or_false(true.correct, true.feedback, false.feedback))
        several = sum(choice.correct for choice in choices) > 1
        return kind if kind in ("single", "multiple") else "multiple" if several else "single", choices

    def _picked_from(self, keys: KeyColumn, images: Images) -> list[Choice]:
        if self._choices:
            right = keys.settle(self._key, self.readings, self._choices)
            columns = {place: self.layout.choices[place] for place in self._choices}
        else:
            right, columns = frozenset([0]), {0: self.layout.key}
        after = max(columns) + 1
        columns |= {after + place: at for place, at in self.layout.wrong.items() if self._is_filled(at)}
        feedback = {place: self._markdown(at, images) for place, at in self.layout.feedback.items()}
        return [Choice(self._markdown(at, images), n in right, feedback.get(n, "")) for n, at in columns.items()]

    def _without_choices(self, kind: Kind | None, language: str) -> tuple[Kind, list[Choice]]:
        key, cell = folded(self._key), self.cells[self.layout.key]
        if kind == "truefalse" or (kind is None and key in _TRUTHS):
            if key not in _YES_OR_NO or key in ("x", "0", "1"):  # 0 and 1 may as well be places
                raise Refused(f"the answer is “{self._key[:40]}”. Write true or false.")
            return "truefalse", list(true_or_false(_YES_OR_NO[key]))
        may_be_place = re.fullmatch("[a-j]", key) or (key.isdecimal() and 0 < float(key) <= len(self.layout.choices))
        if kind is None and self.layout.choices and may_be_place:
            raise Refused(f"the answer is “{self._key}”, but it has no choices. If that is to be typed, give its kind.")
        answers = [answer.strip() for answer in re.split(r"\s\|\s|\n", self._key) if answer.strip()]
        if kind == "expression":
            return kind, [Choice(answer, True) for answer in answers]
        # How 3/4, 007 or 10^3 is written may be what is asked, so it is a number only if the table says so.
        is_written_so = isinstance(cell, str) and any(map(_MORE_THAN_A_VALUE.search, answers))
        if kind == "numeric" or (not kind and (not is_written_so or self.text_in("tolerance") or self.text_in("unit"))):
            try:
                if isinstance(cell, float):
                    return "numeric", [Choice(exact_number(self._key, "en"), True)]
                return "numeric", [Choice(key_number(each, language, has_thousands=True), True) for each in answers]
            except Refused:
                if kind == "numeric" or re.fullmatch(r"-?\d+\.\d{3}", key):
                    raise
        return "short", [Choice(answer, True) for answer in answers]

    def _pair(self, text: str) -> Choice:
        if len(sides := _ARROW.split(text)) != 2:
            raise Refused(f"the pair “{text[:40]}” needs one arrow between its halves, as in: triangle -> 3.")
        return Choice(from_text(sides[0]), True, match=from_text(sides[1]))

    def _difficulty(self) -> Difficulty:
        if (word := folded(self.text_in("difficulty"))) and word not in _DIFFICULTIES:
            self.notes.append(f"The difficulty “{word[:40]}” is taken as medium. Use easy, medium or hard.")
        return _DIFFICULTIES.get(word, "medium")

    def _markdown(self, column: int, images: Images) -> str:
        text = from_text(self._texts[column])
        return "\n\n".join(filter(None, [text, *self._shown(column, images)])) if column in self.pictures else text

    def _shown(self, column: int, images: Images) -> list[str]:
        return [images.markdown(address) for address in self.pictures[column]]


def _tolerance(text: str, language: str) -> float:
    note_marks(text.lstrip("± "))
    try:
        return float(read_number(text.lstrip("± "), language))
    except Refused:
        raise Refused(f"the tolerance is “{text[:40]}”. Give a number, such as 0.05.") from None
