"""Gaps in a course that do not stop it being published, but that its authors should hear of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from notions.authoring.lookalikes import lookalikes
from notions.authoring.loops import Loop, loops
from notions.course.content import QUIZ_LENGTH, Chapter, Notion
from notions.course.outline import Listing, Outline
from notions.course.question import Question
from notions.language import _

_MOST_NAMED = 5
_OPENING = 80  # characters of a question's text

Where = Literal[
    "chapter", "chapters", "question", "questions", "lessons", "notion", "notions", "merge_notions", "settings"
]


class Finding(NamedTuple):
    """One problem, and the studio page on which it is fixed."""

    name: str
    where: Where
    id: str = ""  # of the chapter, question or notion
    detail: str = ""
    other: str = ""  # the notion to merge with
    label: str = ""  # what a page calls it, where its name is an id


@dataclass(frozen=True)
class Gap:
    title: str
    remedy: str
    findings: list[Finding]

    def __str__(self) -> str:
        return f"{self.title}: {some([finding.name for finding in self.findings])}."


@dataclass(frozen=True)
class Stock:
    """A chapter's counts of questions."""

    practice: int = 0
    without_notions: int = 0

    @classmethod
    def of(cls, questions: Sequence[Listing | Question]) -> "Stock":
        return cls(sum(not each.reserved for each in questions), sum(not each.notions for each in questions))


def advice(outline: Outline) -> list[str]:
    listings: dict[str, list[Listing]] = {chapter.id: [] for chapter in outline.chapters}
    for listing in outline.listings:
        listings[listing.chapter].append(listing)
    stock = {chapter: Stock.of(its) for chapter, its in listings.items()}
    return [str(gap) for gap in chapter_gaps(outline.chapters, stock) + notion_gaps(outline.chapters, outline.notions)]


def chapter_gaps(chapters: Sequence[Chapter], stock: Mapping[str, Stock]) -> list[Gap]:
    sizes = [(chapter, stock[chapter.id].practice) for chapter in chapters]
    return found(
        Gap(
            _("No questions, so no quiz"),
            _("Write or import some. Questions reserved for tests do not count."),
            [about(c, "questions") for c, size in sizes if not size],
        ),
        Gap(
            _("Fewer than five questions, so a short quiz"),
            _("Add questions until there are five to practise on."),
            [
                about(c, "questions", _("it has {count}.").format(count=size))
                for c, size in sizes
                if 0 < size < QUIZ_LENGTH
            ],
        ),
        Gap(
            _("No notions, so never ranked"),
            _("Tag each with what it needs and what it teaches, so that it can be suggested."),
            [about(c, "chapter") for c in chapters if not c.notions],
        ),
        Gap(
            _("Questions that test no notion, so no mastery"),
            _("Give the chapter an expected notion."),
            [about(c, "chapter") for c in chapters if c.notions and stock[c.id].without_notions],
        ),
    )


def notion_gaps(chapters: Sequence[Chapter], notions: Sequence[Notion]) -> list[Gap]:
    titles = {notion.id: notion.title for notion in notions}
    return found(
        Gap(
            _("Cycles of prerequisites, so no chapter can come first"),
            _("Remove one of the prerequisites, or teach its notion in an earlier chapter."),
            [_loop_finding(loop, titles) for loop in loops(chapters)],
        ),
        Gap(
            _("Prerequisites that nothing teaches"),
            _(
                "A student who lacks one has no chapter to go back to. "
                "That is fine if it is learned before this course."
            ),
            _untaught(chapters, titles),
        ),
        Gap(
            _("Notions that may be the same"),
            _("Merge them if they are, or their chapters will not lead to each other."),
            [
                Finding(_both(first, other), "merge_notions", first.id, other=other.id)
                for first, *others in lookalikes(notions)
                for other in others
            ],
        ),
    )


def about(chapter: Chapter, where: Where, detail: str = "") -> Finding:
    return Finding(chapter.id, where, chapter.id, detail, label=chapter.title)


def about_question(question: Question, detail: str = "") -> Finding:
    label = opening(question) if question.text.strip() else ""
    return Finding(f"question {question.id}", "question", question.id, detail, label=label)


def opening(question: Question) -> str:
    text = " ".join(question.text.split())
    return f"“{text[:_OPENING]}{'…' * (len(text) > _OPENING)}”"


def found(*gaps: Gap) -> list[Gap]:
    return [gap for gap in gaps if gap.findings]


def some(names: list[str]) -> str:
    named, more = ", ".join(names[:_MOST_NAMED]), len(names) - _MOST_NAMED
    return _("{names} and {count} more").format(names=named, count=f"{more:,}") if more > 0 else named


def _both(one: Notion, other: Notion) -> str:
    return _("“{one}” and “{other}”").format(one=one.title, other=other.title)


def _untaught(chapters: Sequence[Chapter], titles: Mapping[str, str]) -> list[Finding]:
    taught = {notion for chapter in chapters for notion in chapter.expected}
    needing: dict[str, list[Chapter]] = {}
    for chapter in chapters:
        for notion in chapter.prerequisites:
            if notion not in taught:
                needing.setdefault(notion, []).append(chapter)
    said = _("needed by {chapters}.")
    return [
        Finding(titles.get(notion, notion), "chapter", own[0].id, said.format(chapters=some([c.title for c in own])))
        for notion, own in sorted(needing.items(), key=lambda pair: -len(pair[1]))
    ]


def _loop_finding(loop: Loop, titles: Mapping[str, str]) -> Finding:
    names = [chapter.title for chapter, _notion in loop.steps]
    link = _("{chapter} needs “{notion}” from {provider}")
    links = [
        link.format(chapter=chapter.title, notion=titles.get(notion, notion), provider=provider)
        for (chapter, notion), provider in zip(loop.steps, names[1:] + names[:1], strict=True)
    ]
    way = [*names[:_MOST_NAMED], *["…"] * (len(names) > _MOST_NAMED), names[0]]
    others = _("Other chapters in cycles with these: {count}.").format(count=f"{loop.others:,}") if loop.others else ""
    return Finding(" → ".join(way), "chapter", loop.steps[0][0].id, f"{some(links)}. {others}".strip())
