"""The hints and worked steps in a question's form. Whatever the author did not change is kept exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import zip_longest

from django.http import QueryDict
from django.utils.translation import gettext

from notions.course.numbers import read_number
from notions.course.question import TYPED_KINDS, Choice, Kind, Question, Step
from notions.errors import Refused
from notions.formats.cross_references import with_order
from notions.formats.question_rules import MOST_HINTS, MOST_STEPS, STEP_KINDS, exact_number, true_or_false
from server.web.studio.writing.rows import moved
from server.web.studio.writing.text_input import tidy, written_number

_KEY, _ARROW = "* ", " -> "


@dataclass(frozen=True)
class StepRow:
    text: str = ""
    kind: str = ""  # none for a step that only tells
    key: str = ""  # a line for each answer, choice or pair
    tolerance: str = ""
    hints: str = ""  # with a blank line between them
    explanation: str = ""
    was: str = ""  # its place among the steps that the form was drawn from


class HelpRows:
    def __init__(self, base: Question, data: QueryDict | None, language: str) -> None:
        self._base, self._language = base, language
        self._drawn = {str(place): self._row(step, place) for place, step in enumerate(base.steps)}
        self.hints, self.steps = list(base.hints), list(self._drawn.values())
        if data is not None:
            self.hints = list(map(tidy, data.getlist("hints")))
            columns = (map(tidy, data.getlist(f"step-{each.name}")) for each in fields(StepRow))
            self.steps = [StepRow(*cells) for cells in zip_longest(*columns, fillvalue="")]

    def rearrange(self, action: str) -> str:
        """`hint` or `step`, and then an action of `moved`. Names the row that the keyboard goes to."""
        what, _, move = action.partition(" ")
        if what == "hint":
            self.hints, place = moved(self.hints, "", move)
        else:
            self.steps, place = moved(self.steps, StepRow(), move)
        return f"{what} {place}"

    def read(self, refusals: list[str]) -> tuple[tuple[str, ...], tuple[Step, ...]]:
        """Empty rows are passed over. Adds to `refusals` what stops the question from being saved."""
        if len(self.hints) > MOST_HINTS or len(self.steps) > MOST_STEPS:
            refusals.append(
                gettext("A question holds at most %(most_hints)s hints and %(most_steps)s steps.")
                % {"most_hints": MOST_HINTS, "most_steps": MOST_STEPS}
            )
            return (), ()
        steps = []
        for number, row in enumerate((row for row in self.steps if row.text or (row.kind and row.key)), 1):
            try:
                steps.append(self._step(row))
            except Refused as error:
                refusals.append(gettext("Step %(number)s: %(error)s") % {"number": number, "error": error})
        return _as_stored(self.hints, self._base.hints), tuple(steps)

    def _row(self, step: Step, place: int) -> StepRow:
        if not (asked := step.asks):
            return StepRow(tidy(step.text), was=str(place))
        key = "\n".join(self._line(asked.kind, choice) for choice in asked.choices)
        if asked.kind == "truefalse":
            key = "".join(choice.text.lower() for choice in asked.choices if choice.correct)
        tolerance = written_number(asked.tolerance, self._language) if asked.tolerance else ""
        texts = step.text, asked.kind, key, tolerance, "\n\n".join(asked.hints), asked.explanation, str(place)
        return StepRow(*map(tidy, texts))

    def _line(self, kind: Kind, choice: Choice) -> str:
        if kind in ("single", "multiple"):
            return _KEY * choice.correct + choice.text
        if kind == "matching":
            return choice.text + _ARROW + choice.match
        return written_number(choice.text, self._language) if kind == "numeric" else choice.text

    def _step(self, row: StepRow) -> Step:
        drawn = self._drawn.get(row.was, StepRow())
        before = self._base.steps[int(drawn.was)] if drawn.was else Step("")
        text = before.text if row.text == drawn.text else row.text
        if not (kind := next((each for each in STEP_KINDS if each == row.kind), None)):
            return Step(text)
        is_same_kind = before.asks is not None and row.kind == drawn.kind
        asked = before.asks if before.asks and is_same_kind else Question("", "", kind, "", ())
        drawn = drawn if is_same_kind else StepRow()
        if row.key != drawn.key:
            feedback = {choice.text: choice.feedback for choice in asked.choices}
            choices = (replace(each, feedback=feedback.get(each.text, "")) for each in self._choices(kind, row.key))
            asked = with_order(replace(asked, choices=tuple(choices)))
        if row.tolerance != drawn.tolerance and kind == "numeric":
            asked = replace(asked, tolerance=float(read_number(row.tolerance or "0", self._language)))
        if row.hints != drawn.hints:
            asked = replace(asked, hints=_as_stored(row.hints.split("\n\n"), ()))
        return Step(
            text, asked if row.explanation == drawn.explanation else replace(asked, explanation=row.explanation)
        )

    def _choices(self, kind: Kind, key: str) -> Sequence[Choice]:
        lines = [line.strip() for line in key.split("\n") if line.strip()]
        if kind == "truefalse":
            if key.lower() not in ("true", "false"):
                raise Refused(gettext("its answer must be true or false."))
            return true_or_false(key.lower() == "true")
        if kind == "matching":
            return [Choice(text, True, match=match) for text, _, match in (line.partition(_ARROW) for line in lines)]
        if kind == "numeric":
            lines = [exact_number(line, self._language) for line in lines]
        if kind in (*TYPED_KINDS, "ordering"):
            return [Choice(line, True) for line in lines]
        return [Choice(line.removeprefix(_KEY).strip(), line.startswith(_KEY)) for line in lines]


def _as_stored(typed: list[str], stored: Sequence[str]) -> tuple[str, ...]:
    known = {tidy(text): text for text in stored}
    return tuple(known.get(text, text.strip()) for text in typed if text.strip())
