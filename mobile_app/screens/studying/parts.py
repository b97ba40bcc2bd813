"""What several of a course's screens are built from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import TypeVar

from mobile_app.screens import words
from mobile_app.screens.blocks import Block, Button, Link, Meter, Option, Options, Pager, Screen, Text, caption, some
from mobile_app.screens.commands import FetchPictures, StartQuiz
from mobile_app.screens.connection import download_label, pictures_note
from mobile_app.screens.places import Paged, ToPractice
from mobile_app.screens.studying.study import StudyState
from notions.advice.reasons import CHAPTER_GONE
from notions.advice.standings import ChapterStanding, Position
from notions.course.content import Chapter
from notions.language import N_, _, ngettext
from notions.learner.brief import Brief, Level
from notions.learner.mastery import MASTERED_QUESTIONS, Mastery, Standing, mastery, shown_percent
from notions.quiz.question_pools import groups

T = TypeVar("T")
STANDINGS = {
    ChapterStanding.MASTERED: N_("Mastered"),
    ChapterStanding.LEARNING: N_("Learning"),
    ChapterStanding.READY: N_("Ready"),
    ChapterStanding.LATER: N_("Later"),
    ChapterStanding.NO_QUIZ: N_("No quiz"),
}
_LEVELS = {Level.EASIER: N_("Easier"), Level.USUAL: N_("Usual"), Level.HARDER: N_("Harder")}


def paged(rows: Sequence[T], place: Paged, size: int = 50, showing: int = 0) -> tuple[Sequence[T], Pager | None]:
    """The rows of the place's page or, if it names none, of the page that holds row number `showing`."""
    pages = ceil(len(rows) / size)
    if pages < 2:
        return rows, None
    page = min(max(place.page or showing // size + 1, 1), pages)
    first, last = (page - 1) * size, min(page * size, len(rows))
    said = _("{first} to {last} of {count}").format(first=first + 1, last=last, count=len(rows))
    previous = replace(place, page=page - 1) if page > 1 else None
    return rows[first:last], pager(previous, replace(place, page=page + 1) if page < pages else None, said)


def pager(previous: Paged | None, next: Paged | None, said: str, title: str = "") -> Pager:
    return Pager(Button(_("Previous"), previous), Button(_(words.NEXT), next), said, title)


def score(right: int, asked: int) -> str:
    return ngettext("{right} of {asked} right", "{right} of {asked} right", right).format(right=right, asked=asked)


def grade_of(study: StudyState, chapter: Chapter) -> str:
    """Nothing, in a course that has only one."""
    return words.grade_name(chapter.grade) if len(study.outline.grades) > 1 else ""


def mastery_bar(known: Mastery) -> Block:
    if known.level is None or not known.questions:
        return Text(_("No questions yet") if known.level is None else _("Not started"), "caption")
    percent = shown_percent(known.level)
    if known.standing is Standing.MASTERED:
        return Meter(percent / 100, _("Mastered · {percent}%").format(percent=percent), "right")
    said = ngettext(
        "Learning · {percent}% · {count} answered", "Learning · {percent}% · {count} answered", known.questions
    )
    return Meter(percent / 100, said.format(percent=percent, count=known.questions))


def other_tools(study: StudyState, *, chapter: str = "", notion: str = "") -> Text | None:
    """Names the tools whose answers are part of a mastery."""
    tools = ", ".join(study.learner.outside.sources(chapter=chapter, notion=notion))
    return caption(tools and _("With your answers in {tools}").format(tools=tools))


def standing_bar(position: Position, titles: Mapping[str, str]) -> Block:
    """A chapter's standing, as the map names it. An answer or two from a level check are too few for a figure."""
    is_begun = position.standing in (ChapterStanding.MASTERED, ChapterStanding.LEARNING)
    if is_begun and position.mastery.questions >= MASTERED_QUESTIONS:
        return mastery_bar(position.mastery)
    said = words.joined(_(STANDINGS[position.standing]), first_things(position, titles))
    return Text(said, "caption", position.standing.value)


def first_things(position: Position, titles: Mapping[str, str]) -> str:
    """Names the worst obstacle, if there is one."""
    if not (obstacles := position.obstacles):
        return ""
    more = len(obstacles) - 1
    several = ngettext("Needs “{notion}” and {count} more", "Needs “{notion}” and {count} more", more)
    return (several if more else _("Needs “{notion}”")).format(notion=titles[obstacles[0].notion], count=more)


def notion_links(study: StudyState, notions: Iterable[str]) -> list[Link]:
    """Each shows a notion's mastery, and leads to practice if it has questions."""
    titles, language = study.outline.notion_titles, study.outline.language
    return [
        Link(
            titles[id],
            None if known.level is None else ToPractice(id),
            some(mastery_bar(known), other_tools(study, notion=id)),
            language=language,
        )
        for id, known in mastery(study.learner, (id for id in notions if id in titles), study.now).items()
    ]


def levels(chosen: Level) -> Options:
    options = tuple(Option(level.value, _(name)) for level, name in _LEVELS.items())
    return Options("level", _("How hard?"), options, "across", chosen.value)


def start(brief: Brief, *, anyway: bool = False) -> StartQuiz:
    return StartQuiz(brief.purpose.value, brief.chapter, brief.notions, brief.level.value, anyway)


def chapter_lacking_pictures(study: StudyState, brief: Brief) -> str | None:
    """Of a grade that the sitting may draw on. Pictures come a grade at a time, so any chapter stands for it."""
    if not (study.connection and study.release.contents.media):
        return None
    outline = study.outline
    by_grade = {outline.item_grades[place]: place for pool in groups(brief, study.learner) for place in pool.tolist()}
    chapters = (outline.listings[place].chapter for place in by_grade.values())
    return next(filter(study.missing_pictures, chapters), None)


def pictures_to_fetch(study: StudyState, chapter: str | None) -> tuple[Block, ...]:
    if not (chapter and study.connection and study.missing_pictures(chapter)):
        return ()
    note = pictures_note(study.connection, study.course, study.outline.graph.chapters[chapter].grade)
    return some(note, caption(_("Questions that need a missing picture or sound are left out.")))


def download_or(study: StudyState, chapter: str | None, begin: Button) -> tuple[Button, ...]:
    """Missing pictures come before the quiz, unless they are on their way or the school is out of reach."""
    if not (chapter and (connection := study.connection) and (size := study.missing_pictures(chapter))):
        return (begin,)
    without = replace(begin, label=_("Start without them")) if isinstance(begin.action, StartQuiz) else begin
    if connection.running:
        return (without,)
    download = Button(download_label(size), FetchPictures(chapter))
    return (without, download) if connection.problem else (replace(download, main=True), replace(without, main=False))


def missing(title: str, why: str) -> Screen:
    return Screen(title, (Text(why),), is_missing=True)


def chapter_gone() -> Screen:
    return missing(_(words.CHAPTERS), _(CHAPTER_GONE))
