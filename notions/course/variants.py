"""The variants of a question, as finished texts. Showing or marking one works nothing out, so it can never change."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, cast

from notions.plain import fingerprint

T = TypeVar("T")


@dataclass(frozen=True)
class Variant:
    values: str  # those that were drawn: "a = 3, b = −4"
    texts: tuple[str, ...]  # for each of `Variation.places`

    @cached_property
    def name(self) -> str:
        """From the values alone, so that an answer keeps its meaning when a key is corrected."""
        return fingerprint(self.values, 8)


@dataclass(frozen=True)
class Variation:
    """What its author wrote of a question with variables, and what was made of it."""

    variables: str
    places: tuple[str, ...] = ()  # of the texts that vary, such as "choices.0.text"
    written: tuple[str, ...] = ()  # those texts, with their <<formulas>>
    variants: tuple[Variant, ...] = ()
    keys: str = ""  # a fingerprint of every variant's key and choices
    warnings: tuple[str, ...] = ()  # why some values were left out
    fault: str = ""  # why there are no variants

    @cached_property
    def by_name(self) -> dict[str, Variant]:
        return {variant.name: variant for variant in self.variants}

    @cached_property
    def digest(self) -> str:
        return fingerprint(self)

    def put(self, texts: tuple[str, ...], question: T) -> T:
        return with_texts(question, dict(zip(self.places, texts, strict=True)))


def with_texts(value: T, texts: Mapping[str, str]) -> T:
    """A copy of nested dataclasses and tuples, with these texts at those places."""
    return cast(T, _put(value, texts))


def _put(value: Any, texts: Mapping[str, str]) -> Any:
    if "" in texts:
        return texts[""] if isinstance(value, str) else float(texts[""])
    below: dict[str, dict[str, str]] = {}
    for place, text in texts.items():
        step, _, rest = place.partition(".")
        below.setdefault(step, {})[rest] = text
    if isinstance(value, tuple):
        return tuple(_put(each, below[str(n)]) if str(n) in below else each for n, each in enumerate(value))
    return replace(value, **{name: _put(getattr(value, name), own) for name, own in below.items()})
