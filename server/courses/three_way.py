"""Merges two courses that grew from one: a draft with its local edits, and a new version from elsewhere."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import Any, Literal, TypeVar

from notions.course.content import Chapter, Course, Notion, Reading
from notions.course.question import Question
from notions.formats.text.markdown import media_shown
from notions.plain import fingerprint

T = TypeVar("T")
Keyed = TypeVar("Keyed", Notion, Chapter, Question)
Kind = Literal["course", "notion", "chapter", "lessons", "essential", "question", "file"]
Edit = tuple[int, int, tuple[str, ...]]  # a range of the base's lessons, and what takes its place

_HEADER = ("title", "language", "settings", "licence", "credits")


@dataclass(frozen=True)
class Clash:
    """Something that both sides changed. Each version is a question or a text, and neither if that side removed it."""

    kind: Kind
    name: str
    my_text: str = ""
    their_text: str = ""
    my_question: Question | None = None
    their_question: Question | None = None

    @property
    def key(self) -> str:
        return fingerprint([self.kind, self.name])


def merge(base: Course, mine: Course, theirs: Course, yielded: Collection[str] = ()) -> tuple[Course, list[Clash]]:
    """In a clash the local edit stands, unless the clash's key is among the `yielded`."""
    merger = _Merger(yielded)
    return merger.course(base, mine, theirs), list(merger.clashes.values())


@dataclass
class _Merger:
    yielded: Collection[str]
    clashes: dict[str, Clash] = field(default_factory=dict)

    def course(self, base: Course, mine: Course, theirs: Course) -> Course:
        sides = base, mine, theirs
        header = {
            name: self._pick(Clash("course", name, str(values[1]), str(values[2])), *values)
            for name in _HEADER
            for values in [[getattr(side, name) for side in sides]]
        }
        chapters = self._chapters(*sides)
        ids = {chapter.id for chapter in chapters}
        chapters = [replace(c, rulings=tuple(each for each in c.rulings if each.chapter in ids)) for c in chapters]
        readings = {c.id: reading for c in chapters if (reading := self._reading(c.id, *sides)).texts}
        questions = self._questions(ids, *sides)
        course = Course(**header, chapters=tuple(chapters), questions=tuple(questions), readings=readings)
        return replace(course, notions=self._notions(course, *sides), media=self._media(course, *sides))

    def _is_yielded(self, clash: Clash) -> bool:
        self.clashes[clash.key] = clash
        return clash.key in self.yielded

    def _pick(self, clash: Clash, base: T, mine: T, theirs: T) -> T:
        if theirs in (base, mine):
            return mine
        return theirs if mine == base or self._is_yielded(clash) else mine

    def _fields(self, clash: Clash, names: Iterable[str], *sides: object) -> dict[str, Any]:
        return {name: self._pick(clash, *(getattr(side, name) for side in sides)) for name in names}

    def _chapters(self, *sides: Course) -> list[Chapter]:
        known, kept = [_by_id(side.chapters) for side in sides], {}
        questions = [side.questions_by_chapter() for side in sides]
        for id in (order := _order(*known)):
            base, mine, theirs = versions = [each.get(id) for each in known]
            clash = Clash("chapter", id, _chapter_words(mine), _chapter_words(theirs))
            if base and mine and theirs:
                fields = self._fields(clash, ("title", "grade", "cycle"), *versions)
                for name in "prerequisites", "expected":
                    fields[name] = _tags(*(getattr(each, name) for each in versions))
                rulings = _tags(base.rulings, mine.rulings, theirs.rulings)
                fields["rulings"] = tuple(  # where one side pins what the other bans, the local word stands
                    each
                    for each in rulings
                    if each in mine.rulings or replace(each, pinned=not each.pinned) not in rulings
                )
                kept[id] = replace(mine, **fields)
            else:  # to remove a chapter clashes with any work in it
                wholes = [
                    chapter and (chapter, side.readings.get(id), its[id])
                    for chapter, side, its in zip(versions, sides, questions, strict=True)
                ]
                if whole := self._pick(clash, *wholes):
                    kept[id] = whole[0]
        return [kept[id] for id in order if id in kept]

    def _reading(self, chapter: str, *sides: Course) -> Reading:
        base, mine, theirs = (side.readings.get(chapter, Reading()) for side in sides)
        if not _has(sides[1], chapter) or not _has(sides[2], chapter):
            return mine if _has(sides[1], chapter) else theirs
        clash = Clash("essential", chapter, mine.essential, theirs.essential)
        essential = self._pick(clash, base.essential, mine.essential, theirs.essential)
        return Reading(self._lessons(chapter, base.lessons, mine.lessons, theirs.lessons), essential)

    def _lessons(
        self, chapter: str, base: Sequence[str], mine: Sequence[str], theirs: Sequence[str]
    ) -> tuple[str, ...]:
        my_edits, their_edits = _edits(base, mine), _edits(base, theirs)
        my_own, their_own = my_edits - their_edits, their_edits - my_edits
        my_clashing, their_clashing = _overlapping(my_own, their_own), _overlapping(their_own, my_own)
        edits = my_edits | their_edits
        if my_clashing:
            texts = ("\n\n".join(t for edit in sorted(each) for t in edit[2]) for each in (my_clashing, their_clashing))
            clash = Clash("lessons", chapter, next(texts), next(texts))
            edits -= my_clashing if self._is_yielded(clash) else their_clashing
        lessons = list(base)
        for start, end, new in sorted(edits, reverse=True):
            lessons[start:end] = new
        return tuple(lessons)

    def _questions(self, chapters: set[str], *sides: Course) -> list[Question]:
        base, mine, theirs = (_by_id(side.questions) for side in sides)
        mine, theirs = _housed(mine, theirs, chapters), _housed(theirs, mine, chapters)
        for side, its in (sides[1], mine), (sides[2], theirs):
            # A chapter that outlives its removal keeps the questions that were removed with it.
            spared = chapters - _by_id(side.chapters).keys()
            base = {id: each for id, each in base.items() if id in its or each.chapter not in spared}
        merged = (self._question(id, base.get(id), mine.get(id), theirs.get(id)) for id in _order(base, mine, theirs))
        return list(filter(None, merged))

    def _question(
        self, id: str, base: Question | None, mine: Question | None, theirs: Question | None
    ) -> Question | None:
        clash = Clash("question", id, my_question=mine, their_question=theirs)
        if not (base and mine and theirs) or base in (mine, theirs):
            return self._pick(clash, base, mine, theirs)
        sides = base, mine, theirs
        labels = self._fields(clash, ("chapter", "difficulty"), *sides)
        labels["reserved"], labels["sealed"] = self._pick(clash, *((each.reserved, each.sealed) for each in sides))
        labels["notions"] = _tags(base.notions, mine.notions, theirs.notions)
        # The rest is merged as one, since one side's wording may not fit the other's key.
        return self._pick(clash, *(replace(each, **labels) for each in sides))

    def _notions(self, merged: Course, *sides: Course) -> tuple[Notion, ...]:
        """One that is still a tag stays, whoever removed it."""
        tagged: list[Chapter | Question] = [*merged.chapters, *merged.questions]
        used, kept = {notion for each in tagged for notion in each.notions}, []
        known = [_by_id(side.notions) for side in sides]
        for id in _order(*known):
            base, mine, theirs = (each.get(id) for each in known)
            clash = Clash("notion", id, _notion_words(mine), _notion_words(theirs))
            if base and mine and theirs:
                kept.append(replace(mine, **self._fields(clash, ("title", "unit", "area"), base, mine, theirs)))
            elif id in used and not (mine and theirs):
                kept += filter(None, [mine or theirs])
            else:
                kept += filter(None, [self._pick(clash, base, mine, theirs)])
        return tuple(kept)

    def _media(self, merged: Course, base: Course, mine: Course, theirs: Course) -> dict[str, bytes]:
        """One that is still shown stays, whoever removed it."""
        either, kept = theirs.media | mine.media, {}
        for name in either:
            clash = Clash("file", name, name * (name in mine.media), name * (name in theirs.media))
            if data := self._pick(clash, base.media.get(name), mine.media.get(name), theirs.media.get(name)):
                kept[name] = data
        removed = either.keys() - kept.keys()
        return kept | {name: either[name] for name in (removed and removed & media_shown(merged))}


def _by_id(things: Iterable[Keyed]) -> dict[str, Keyed]:
    return {each.id: each for each in things}


def _has(course: Course, chapter: str) -> bool:
    return any(each.id == chapter for each in course.chapters)


def _housed(side: dict[str, Question], other: dict[str, Question], chapters: set[str]) -> dict[str, Question]:
    """A question whose chapter is gone goes with it, unless the other side has it in one that stays."""
    homes = {
        id: each.chapter for questions in (other, side) for id, each in questions.items() if each.chapter in chapters
    }
    return {id: q if q.chapter in chapters else replace(q, chapter=homes[id]) for id, q in side.items() if id in homes}


def _order(base: Collection[str], mine: Collection[str], theirs: Collection[str]) -> list[str]:
    """Their order, unless it was changed here. What only the other side has stays after its neighbour."""
    is_reordered = [id for id in mine if id in base] != [id for id in base if id in mine]
    leading, other = (mine, theirs) if is_reordered else (theirs, mine)
    following, last = dict[str | None, list[str]](), None
    for id in other:
        if id in leading:
            last = id
        else:
            following.setdefault(last, []).append(id)
    return [*following.get(None, ()), *(each for id in leading for each in (id, *following.get(id, ())))]


def _tags(base: tuple[T, ...], mine: tuple[T, ...], theirs: tuple[T, ...]) -> tuple[T, ...]:
    """What either side added is added, and what either removed is removed."""
    if mine == base:
        return theirs
    kept = [each for each in mine if each in theirs or each not in base]
    return (*kept, *(each for each in theirs if each not in base and each not in mine))


def _edits(base: Sequence[str], side: Sequence[str]) -> set[Edit]:
    edits = set[Edit]()
    for step, start, end, first, last in SequenceMatcher(None, base, side, autojunk=False).get_opcodes():
        if step == "replace" and end - start == last - first:
            edits |= {(start + n, start + n + 1, (side[first + n],)) for n in range(end - start)}
        elif step != "equal":
            edits.add((start, end, tuple(side[first:last])))
    return edits


def _overlapping(edits: set[Edit], others: set[Edit]) -> set[Edit]:
    return {edit for edit in edits if any(edit[0] < end and start < edit[1] for start, end, _ in others)}


def _chapter_words(chapter: Chapter | None) -> str:
    return " · ".join(filter(None, (chapter.title, str(chapter.grade), chapter.cycle))) if chapter else ""


def _notion_words(notion: Notion | None) -> str:
    return " · ".join(filter(None, (notion.title, notion.unit, notion.area))) if notion else ""
