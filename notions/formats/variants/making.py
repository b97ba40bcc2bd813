"""Draws values for a question's variables, and keeps the variants that are fit to ask.

The same question always gives the same variants: the draws are seeded, and the work is limited by a count, not a clock.
"""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from notions.course.numbers import decimal_mark
from notions.course.question import Question
from notions.course.variants import Variant, Variation, with_texts
from notions.errors import Refused
from notions.formats.question_rules import faults_of
from notions.formats.variants.clashes import clashes
from notions.formats.variants.formulas import Values
from notions.formats.variants.numerals import numeral
from notions.formats.variants.templates import HOLE, Template
from notions.formats.variants.variables import Variables
from notions.plain import fingerprint

TOLERANCE = "tolerance"  # a variable of this name is each variant's tolerance
LARGEST = 200_000  # characters, in all the variants of a question

_WORK = 200_000  # about a second, in the cost of a sum
_PER_DRAW, _PER_CHOICE = 20, 60
_MOST_REPEATS = 100  # draws in a row that bring nothing new
_FEWEST_COMPARED = 8  # draws, to tell a clash that is meant from one that is chance
_NAMES = ("id", "chapter", "notions", "after")


def with_variants(written: Question, variables: str, language: str) -> Question:
    """The question as its first variant, holding them all. If none can be made, `faults_of` says why."""
    if not (variables := variables.strip()):
        return written
    try:
        variation = _Maker(written, variables, decimal_mark(language)).variation()
    except Refused as error:
        return replace(written, variation=Variation(variables, fault=str(error)))
    return replace(written, variation=variation).as_variant(variation.variants[0].name)


def remade(question: Question, language: str) -> Question:
    return with_variants(question.as_written, question.variables, language)


def templates_in(value: Any, place: str = "", owner: Any = None) -> Iterator[tuple[str, str, Question]]:
    """Each text with a formula, however deep in a question: its place, the text, and the question that it is in."""
    if isinstance(value, str):
        yield from [(place[1:], value, owner)] if HOLE.search(value) else []
    for step, each in _parts(value):
        yield from templates_in(each, f"{place}.{step}", value if isinstance(value, Question) else owner)


def _parts(value: Any) -> list[tuple[object, Any]]:
    if is_dataclass(value):
        return [(each.name, getattr(value, each.name)) for each in fields(value) if each.name not in _NAMES]
    return list(enumerate(value)) if isinstance(value, tuple) else []


def _questions_in(value: Any) -> Iterator[Question]:
    yield from [value] if isinstance(value, Question) else []
    for _, each in _parts(value):
        if each and not isinstance(each, str):
            yield from _questions_in(each)


@dataclass(frozen=True)
class _Draw:
    variant: Variant
    question: Question
    clashes: frozenset[str]


class _Maker:
    def __init__(self, written: Question, variables: str, mark: str) -> None:
        self._written, self._source, self._mark = written, variables, mark
        try:
            self._variables = Variables(variables)
        except Refused as error:
            raise Refused(f"in its variables, {error}") from None
        if not (found := list(templates_in(written))):
            raise Refused("it has variables, but no text uses them. Write one as <<a>>, or a formula as <<2a + 1>>.")
        self._texts = {place: text for place, text, _ in found}
        # Whatever is not among a question's Markdown texts is a key.
        shown = "".join(with_texts(written, {place: f"\0{place}\0" for place in self._texts}).texts)
        self._templates, self._exact = list[Template](), list[Template]()
        self._has_tolerance = TOLERANCE in self._variables.numbers
        for place, text, owner in found:
            key_of = "" if f"\0{place}\0" in shown else owner.kind
            self._templates.append(Template(text, self._variables, mark, key_of))
            if key_of == "numeric" and not (owner.tolerance or (self._has_tolerance and owner is written)):
                self._exact.append(self._templates[-1])
        if self._has_tolerance:
            self._texts[TOLERANCE] = repr(float(written.tolerance))
        self._left_out: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def variation(self) -> Variation:
        kept = self._kept()
        reasons = [(reason, count, self._examples[reason]) for reason, count in self._left_out.most_common(5)]
        if len(kept) < 2:
            cause = f" With {reasons[0][2]}: {reasons[0][0]}" if reasons else " Widen a range, or loosen a condition."
            raise Refused(f"its variables give {'only one variant' if kept else 'no variant'}.{cause}")
        if sum(len(text) for each in kept for text in each.variant.texts) > LARGEST:
            raise Refused(f"its variants are longer than {LARGEST:,} characters in all. Ask for fewer.")
        return Variation(
            self._source,
            tuple(self._texts),
            tuple(self._texts.values()),
            tuple(each.variant for each in kept),
            fingerprint([(each.variant.name, each.question.version.partition(".")[0]) for each in kept]),
            tuple(f"{reason} Draws left out for this: {count}, such as {values}." for reason, count, values in reasons),
        )

    def _kept(self) -> list[_Draw]:
        """Choices that are equal in every draw are meant to be, as in a question on the simplest form."""
        draws, kept, meant = list[_Draw](), list[_Draw](), frozenset[str]()
        for draw in self._draws():
            meant = meant & draw.clashes if draws else draw.clashes
            draws.append(draw)
            kept = [each for each in draws if each.clashes == meant]
            if len(kept) >= self._variables.count and (not meant or len(draws) >= _FEWEST_COMPARED):
                break
        for draw in draws:
            for clash in sorted(draw.clashes - meant)[:1]:
                self._leave_out(draw.variant.values, clash)
        return kept[: self._variables.count]

    def _draws(self) -> Iterator[_Draw]:
        """Each looks different from those before. The seed leaves out the id, which a copy or an import changes."""
        variables, met, looks = self._variables, set[str](), set[object]()
        rng, work, repeats = random.Random(" ".join(variables.drawn)), 0, 0
        choices = sum(len(each.choices) for each in _questions_in(self._written))
        filling = sum(template.cost for template in self._templates) + _PER_CHOICE * choices
        while work < _WORK and repeats < _MOST_REPEATS:
            work, said = work + variables.cost + _PER_DRAW, "the values drawn"
            try:
                if (values := variables.draw(rng.random)) is None:
                    continue
                if (said := _said(values, variables.drawn)) in met:
                    repeats += 1
                    continue
                met.add(said)
                work, repeats = work + filling, 0
                draw = self._filled(values, said)
            except Refused as error:
                self._leave_out(said, str(error))
                continue
            if (look := _look(draw.question)) not in looks:
                looks.add(look)
                yield draw

    def _filled(self, values: Values, said: str) -> _Draw:
        texts = [template.fill(values) for template in self._templates]
        if not all(template.is_exact(values) for template in self._exact):
            raise Refused("Its key is not exact. Round it, as in <<a to 2 places>>, or give a tolerance.")
        if self._has_tolerance:
            texts.append(_number(values[TOLERANCE], "decimal"))
        question = with_texts(self._written, dict(zip(self._texts, texts, strict=True)))
        found = frozenset(
            f"Choices {one} and {other}{f' of its part {part}' if part else ''} are equal."
            for part, each in enumerate(_questions_in(question))
            for one, other in clashes(each, self._mark)
        )
        if faults := faults_of(question):
            raise Refused(min(found) if found and "same" in faults[0] else faults[0][0].upper() + faults[0][1:])
        return _Draw(Variant(said, tuple(texts)), question, found)

    def _leave_out(self, values: str, reason: str) -> None:
        self._left_out[reason] += 1
        self._examples.setdefault(reason, values)


def _said(values: Values, names: list[str]) -> str:
    return ", ".join(f"{name} = {_number(values[name])}" for name in names)


def _number(value: Any, style: str = "") -> str:
    return value if isinstance(value, str) else numeral(value, "key", style=style)


def _look(question: Question) -> object:
    """What a student sees before answering."""
    return frozenset(replace(question, explanation="", hints=(), steps=(), choices=_bare(question)).texts)


def _bare(question: Question) -> Any:
    return tuple(replace(choice, feedback="") for choice in question.choices)
