"""A published course without its text: enough to trace a learner, choose a question and rank chapters."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from sys import intern
from typing import Any, NamedTuple

import numpy as np

from irt.arrays import Ints
from irt.bank import Bank
from irt.items import Items
from irt.parameters import GRADE_STEP, Models, Parameters
from notions.course.content import Chapter, Course, Notion, Settings
from notions.course.graph import NotionGraph
from notions.course.question import Difficulty, Question
from notions.plain import converter

_NOTION_STEP = 0.3
_OWN_NOTION = "chapter."  # before a chapter's id
_ABOVE_GRADE_MEAN: dict[Difficulty, float] = {"easy": -1.0, "medium": 0.0, "hard": 1.0}


class Listing(NamedTuple):
    """What the models need to know of a question. A tuple, since a phone may hold tens of thousands."""

    item: str
    chapter: str
    notions: tuple[str, ...]
    difficulty: Difficulty = "medium"
    guessing_floor: float = 0.0
    reserved: bool = False
    is_card: bool = False
    after: str = ""  # the id of the part before it

    @property
    def question(self) -> str:
        """Its id, which outlasts a new key."""
        return self.item.rpartition("@")[0]

    @property
    def labelled(self) -> str:
        """Its name between schools. What they say of it no longer holds once it has a new key or a new label."""
        return f"{self.item} {self.difficulty}"

    @classmethod
    def of(cls, question: Question, expected: tuple[str, ...]) -> "Listing":
        """`expected` are its chapter's notions, which it tests unless it names its own."""
        notions, floor = question.notions or expected, question.guessing_floor
        shape = question.kind == "card", question.after
        return cls(question.item, question.chapter, notions, question.difficulty, floor, question.reserved, *shape)


_PLAIN_SHAPE = (False, "")  # left out of a release, since an app of format 1 reads six fields and no more
_TERM_TYPES = list(Listing.__annotations__.values())[3:]


@lru_cache(maxsize=4096)
def _shared_notions(*plain: Any) -> tuple[str, ...]:
    return tuple(map(str, plain))


@lru_cache(maxsize=256, typed=True)
def _shared_terms(*plain: Any) -> tuple[Any, ...]:
    """The fields after the notions."""
    given = (*plain, *_PLAIN_SHAPE)[: len(_TERM_TYPES)]
    return tuple(converter.structure(value, kind) for value, kind in zip(given, _TERM_TYPES, strict=True))


@converter.register_structure_hook
def _lean_listing(plain: Any, _kind: object) -> Listing:
    """Interns every field but the item, since repeated values would be most of a large outline's memory."""
    item, chapter, notions, *terms = plain[: len(Listing._fields)]
    return Listing(str(item), intern(str(chapter)), _shared_notions(*notions), *_shared_terms(*terms))


@converter.register_unstructure_hook
def _short_listing(listing: Listing) -> list[Any]:
    return list(listing[:-2] if listing[-2:] == _PLAIN_SHAPE else listing)


@dataclass(frozen=True)
class Outline:
    title: str
    language: str
    settings: Settings
    notions: tuple[Notion, ...]
    chapters: tuple[Chapter, ...]
    listings: tuple[Listing, ...]
    essentials: tuple[str, ...]  # the chapters that have one
    licence: str = ""
    credits: str = ""
    former: tuple[tuple[str, str], ...] = ()  # the id and title of each chapter that only an earlier release had

    @classmethod
    def of(cls, course: Course, *, with_sealed: bool = False) -> "Outline":
        """An item's name is a hash of its key, so nothing that is fitted for devices may name a sealed one."""
        questions = course.questions_by_chapter()
        listings = (
            Listing.of(question, chapter.expected)
            for chapter in course.chapters
            for question in questions[chapter.id]
            if with_sealed or not question.sealed
        )
        return cls.listing(course, tuple(listings))

    @classmethod
    def listing(cls, course: Course, listings: tuple[Listing, ...]) -> "Outline":
        """As `of`, but with ready-made listings in place of the course's questions."""
        essentials = tuple(sorted(chapter for chapter, reading in course.readings.items() if reading.essential))
        frame = course.title, course.language, course.settings, course.notions, course.chapters
        return cls(*frame, listings, essentials, course.licence, course.credits)

    def title_of(self, chapter: str) -> str:
        """Empty for one that no release so far has had."""
        return found.title if (found := self.graph.chapters.get(chapter)) else dict(self.former).get(chapter, "")

    def with_own_notions(self) -> "Outline":
        """A chapter that expects no notion becomes one, which its untagged questions test."""
        bare = {listing.chapter for listing in self.listings if not listing.notions}
        own = {c.id: Notion(_OWN_NOTION + c.id, c.title) for c in self.chapters if c.id in bare}
        if not own:
            return self
        tags = {chapter: (notion.id,) for chapter, notion in own.items()}
        return replace(
            self,
            notions=(*self.notions, *(notion for notion in own.values() if notion.id not in self.notion_titles)),
            chapters=tuple(replace(c, expected=c.expected + tags[c.id]) if c.id in own else c for c in self.chapters),
            listings=tuple(q if q.notions else q._replace(notions=tags[q.chapter]) for q in self.listings),
        )

    @cached_property
    def graph(self) -> NotionGraph:
        return NotionGraph(self.chapters, self.settings.look_ahead)

    @cached_property
    def bank(self) -> Bank:
        return Bank(tuple(q.item for q in self.listings), tuple(q.notions for q in self.listings))

    @cached_property
    def notion_titles(self) -> dict[str, str]:
        return {notion.id: notion.title for notion in self.notions}

    @cached_property
    def pools(self) -> dict[str, Ints]:
        """For each chapter that can be practised, its questions' places in the bank."""
        return _places_by(() if listing.reserved else (listing.chapter,) for listing in self.listings)

    @cached_property
    def whole_pools(self) -> dict[str, Ints]:
        """As `pools`, but with the reserved questions too."""
        return _places_by((listing.chapter,) for listing in self.listings)

    @cached_property
    def test_pools(self) -> dict[str, Ints]:
        """As `whole_pools`, but without the cards, which the student marks."""
        return _places_by(() if listing.is_card else (listing.chapter,) for listing in self.listings)

    @cached_property
    def placement_pools(self) -> dict[str, Ints]:
        """As `pools`, but only questions that stand alone and are marked for the student."""
        return _places_by(() if q.reserved or q.is_card or q.after else (q.chapter,) for q in self.listings)

    @cached_property
    def card_ids(self) -> frozenset[str]:
        return frozenset(listing.question for listing in self.listings if listing.is_card)

    @cached_property
    def part_before(self) -> dict[int, int]:
        """For each later part of a problem, the place in the bank of the part before it."""
        later = {place: listing.after for place, listing in enumerate(self.listings) if listing.after}
        places = {q.question: place for place, q in enumerate(self.listings if later else ())}
        return {place: places[id] for place, id in later.items() if id in places}

    @cached_property
    def notion_pools(self) -> dict[str, Ints]:
        """For each notion that has questions, their places in the bank."""
        return _places_by(listing.notions for listing in self.listings)

    @cached_property
    def item_grades(self) -> list[int]:
        return [self.graph.chapters[listing.chapter].grade for listing in self.listings]

    @cached_property
    def grades(self) -> list[int]:
        return sorted({chapter.grade for chapter in self.chapters})

    def nearest_grade(self, wanted: int) -> int:
        return min(self.grades, key=lambda grade: abs(grade - wanted))

    def grade_or_first(self, grade: int | None) -> int:
        """A student who has no grade starts at the course's lowest."""
        return self.grades[0] if grade is None else grade

    def parameters(self, fitted: Parameters | None = None) -> Parameters:
        """Parameters for every question: fitted where there are some, and from the author's labels elsewhere.

        The labels are corrected by what `fitted` has from other schools.
        """
        grades = self.grades
        middle = (grades[0] + grades[-1]) / 2
        known = fitted or Parameters()
        if not known.grade_means:
            known = replace(known, grade_means={grade: round(GRADE_STEP * (grade - middle), 3) for grade in grades})
        means = {grade: round(known.grade_mean(grade), 3) for grade in grades}
        difficulties = [_ABOVE_GRADE_MEAN[q.difficulty] + known.shared.get(q.labelled, 0) for q in self.listings]
        guess = Items(
            a=np.ones(len(self.listings)),
            b=np.array([means[grade] for grade in self.item_grades]) + difficulties,
            c=np.array([listing.guessing_floor for listing in self.listings]),
        )
        return replace(known, grade_means=means | known.grade_means, shared={}).covering(self.bank, guess)

    def models(self, fitted: Models | None) -> Models:
        """The models for every question. Until networks are fitted, an offset tracks each notion."""
        parameters = self.parameters(fitted.parameters if fitted else None)
        if fitted and fitted.networks:
            return Models(parameters, fitted.networks)
        return Models(replace(parameters, notion_step=_NOTION_STEP))


def _places_by(names_of_each: Iterable[tuple[str, ...]]) -> dict[str, Ints]:
    pools: dict[str, list[int]] = {}
    for place, names in enumerate(names_of_each):
        for name in names:
            pools.setdefault(name, []).append(place)
    return {name: np.array(places) for name, places in pools.items()}
