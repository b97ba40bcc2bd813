"""The map: a grade's chapters, those on the way to a goal or those around one, with how the student stands in each."""

from collections.abc import Sequence
from dataclasses import replace

from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Arrow,
    ArrowKey,
    Block,
    Button,
    Group,
    Link,
    Node,
    Screen,
    Text,
    Trail,
    caption,
    card,
    heading,
    main,
    signpost,
    some,
)
from mobile_app.screens.icons import IconName
from mobile_app.screens.places import ToChapter, ToMap, ToNeighbours, ToPractice, ToWay
from mobile_app.screens.studying import parts, plan_words
from mobile_app.screens.studying.plan import goal_button
from mobile_app.screens.studying.study import StudyState
from notions.advice.standings import ChapterStanding, Need, Position, Standings
from notions.course.content import Chapter, attribution
from notions.language import N_, _, ngettext

MOST_ROWS, MOST_LANES = 11, 5  # the pages' stylesheet has a rule for each
_PAGE, _A_SIDE, _OBSTACLES_A_PAGE, _UNTAUGHT_NAMED = 10, 3, 4, 6
_MY_MAP = N_("My map")
_MEANINGS = {
    ChapterStanding.MASTERED: N_("Mastered: you know it well"),
    ChapterStanding.LEARNING: N_("Learning: you have begun"),
    ChapterStanding.READY: N_("Ready: you can start now"),
    ChapterStanding.LATER: N_("Later: learn something else first"),
    ChapterStanding.NO_QUIZ: N_("No quiz: no questions yet"),
}


class _Nodes:
    """Makes one student's nodes."""

    def __init__(self, study: StudyState) -> None:
        advice = study.advice()
        self.plan, self.standings, self.on_the_way = study.plan(advice), advice.standings, advice.way
        self._language, self.up_next = study.outline.language, advice.main.chapter if advice.main else None
        ahead = [chapter for chapter in advice.way if chapter is not self.up_next]
        self.way: dict[Chapter, tuple[IconName, str]] = dict.fromkeys(ahead, ("arrow", _("On your way")))
        self.way.update(dict.fromkeys(self.plan.targets if self.plan else (), ("target", _(words.YOUR_GOAL))))

    def of(self, place: Position, *notes: str) -> Node:
        chapter, standing = place.chapter, parts.STANDINGS[place.standing]
        flag: tuple[IconName, str] = "flag", _(words.UP_NEXT)
        marks = some(is_next := chapter == self.up_next and flag, self.way.get(chapter))
        action, language = ToNeighbours(chapter.id), self._language
        return Node(
            chapter.title,
            action,
            place.standing.value,
            _(standing),
            marks,
            some(*notes),
            bool(is_next),
            language=language,
        )


def grade_map(study: StudyState, place: ToMap) -> Screen:
    outline, nodes = study.outline, _Nodes(study)
    usual = nodes.up_next.grade if nodes.up_next else study.learner.grade
    grade = outline.nearest_grade(place.grade if place.grade >= 0 else usual)
    chapters = [chapter for chapter in outline.chapters if chapter.grade == grade]
    at = next((chapters.index(each) for each in (nodes.up_next, *nodes.way) if each and each.grade == grade), 0)
    shown, pager = parts.paged(chapters, ToMap(grade, page=place.page), _PAGE, at)
    found = dict(enumerate(nodes.standings.positions(shown)))
    trail = Trail(
        tuple(nodes.of(each, parts.first_things(each, outline.notion_titles)) for each in found.values()),
        _arrows(found, _links_among(found)),
    )
    body = some(_grades(study, nodes.standings.positions(chapters)), pager, trail, _legend(), _credits(study))
    return Screen(_(_MY_MAP), body, _show_next(nodes), summary=words.grade_name(grade))


def way_map(study: StudyState, place: ToWay) -> Screen:
    """The goal's name heads each page of a long way, and the goal itself ends it."""
    nodes = _Nodes(study)
    if not (plan := nodes.plan) or not nodes.on_the_way:
        return grade_map(study, ToMap())
    goal = next((each for each in reversed(nodes.on_the_way) if each in plan.targets), plan.targets[-1])
    before = [each for each in nodes.on_the_way if each != goal]
    shown, pager = parts.paged(before, place, MOST_ROWS - 2)
    left = len(before) - 1 - before.index(shown[-1]) if shown else 0
    found = dict(enumerate(nodes.standings.positions(shown)))
    found[len(shown) + bool(left)] = nodes.standings[goal]
    rows: list[Block] = [
        nodes.of(each, parts.grade_of(study, each.chapter), parts.first_things(each, study.outline.notion_titles))
        for each in found.values()
    ]
    rows[-1:-1] = some(bool(left) and caption(_more(left)))
    title = _("The way to “{goal}”").format(goal=plan_words.goal_title(plan))
    body = some(heading(title), pager, Trail(tuple(rows), _arrows(found, _links_among(found))), _legend())
    return Screen(_(_MY_MAP), body, _show_next(nodes), summary=title)


def _show_next(nodes: _Nodes) -> tuple[Button, ...]:
    return some(main(_("Show what is next"), ToNeighbours(nodes.up_next.id)) if nodes.up_next else None)


def _more(count: int) -> str:
    return ngettext("{count} more", "{count} more", count).format(count=count)


def _links_among(found: dict[int, Position]) -> list[tuple[int, int]]:
    return [(row, end) for end, own in found.items() for row in found if found[row].chapter in own.providers]


def _grades(study: StudyState, chapters: list[Position]) -> Block:
    grade, grades = chapters[0].chapter.grade, study.outline.grades
    known = sum(each.mastery.is_mastered for each in chapters)
    said = ngettext("{known} of {count} chapter mastered", "{known} of {count} chapters mastered", len(chapters))
    lower, higher = [ToMap(g) for g in grades if g < grade], [ToMap(g) for g in grades if g > grade]
    ways = lower[-1] if lower else None, higher[0] if higher else None
    return parts.pager(*ways, said.format(known=known, count=len(chapters)), words.grade_name(grade))


def _arrows(found: dict[int, Position], links: list[tuple[int, int]]) -> tuple[Arrow, ...]:
    """The arrows from one chapter share a lane, and short ones keep closest. With no lane free, a tap shows them."""
    ends = {source: [target for row, target in links if row == source] for source, _target in links}
    spans = {row: set(range(min(row, *own), max(row, *own) + 1)) for row, own in ends.items()}
    lanes: list[set[int]] = [set() for _lane in range(MOST_LANES)]  # the rows that each passes
    arrows = []
    for row in sorted(spans, key=lambda row: len(spans[row])):
        if (lane := next((n for n, taken in enumerate(lanes) if not taken & spans[row]), None)) is not None:
            lanes[lane] |= spans[row]
            arrows += [Arrow(row, end, lane, found[end].is_held_up_by(found[row].chapter)) for end in ends[row]]
    return tuple(arrows)


def _credits(study: StudyState) -> Group | None:
    lines = attribution(study.outline.licence, study.outline.credits)
    return card(Text(_("Where this course comes from"), "tags"), *map(caption, lines)) if lines else None


def _legend() -> Group:
    return card(
        Text(_("How to read the map"), "tags"),
        *(Text(_(meaning), "caption", standing.value) for standing, meaning in _MEANINGS.items()),
        ArrowKey(_("Leads to"), in_the_way=False),
        ArrowKey(_("Leads to, and stands in the way"), in_the_way=True),
        caption(_("Nothing is locked: you can open any chapter.")),
    )


def neighbours(study: StudyState, place: ToNeighbours) -> Screen:
    """One chapter, with those that it builds on above it and those that it opens below."""
    if not (chapter := study.outline.graph.chapters.get(place.chapter)):
        return parts.chapter_gone()
    nodes = _Nodes(study)
    focus, opened = nodes.standings[chapter], nodes.standings.links.opened_by(chapter)
    above, more_above = _side(nodes.standings, focus.providers, place.above, replace(place, above=place.above + 1))
    below, more_below = _side(nodes.standings, opened, place.below, replace(place, below=place.below + 1))
    rows: tuple[Position | Block, ...] = some(
        caption(_("It builds on") if above else _("No other chapter comes before it.")),
        more_above,
        *reversed(above),
        focus,
        caption(_("It opens") if below else _("No other chapter builds on it.")),
        *below,
        more_below,
    )

    first = parts.first_things(focus, study.outline.notion_titles)

    def drawn(row: Position | Block) -> Block:
        if row is focus:
            return replace(nodes.of(focus, first), action=ToChapter(chapter.id), in_focus=True)
        if isinstance(row, Position):
            return nodes.of(row, "" if row.chapter.grade == chapter.grade else words.grade_name(row.chapter.grade))
        return row

    found = {number: row for number, row in enumerate(rows) if isinstance(row, Position)}
    middle = next(number for number, row in found.items() if row is focus)
    links = [(min(row, middle), max(row, middle)) for row in found if row != middle]
    body = Trail(tuple(map(drawn, rows)), _arrows(found, links)), *_obstacles(study, focus, place), _legend()
    aim = chapter.id in study.outline.pools and goal_button(study, chapter.id)
    title = _("My map · Grade {grade}").format(grade=chapter.grade)
    return Screen(title, body, some(main(_("Open this chapter"), ToChapter(chapter.id)), aim), summary=chapter.title)


def _side(
    standings: Standings, chapters: Sequence[Chapter], turns: int, onward: ToNeighbours
) -> tuple[list[Position], Button | None]:
    """The chapters that there is room for, and a button for the others."""
    starts = range(0, len(chapters) or 1, _A_SIDE)
    first = starts[turns % len(starts)]
    left = max(len(chapters) - first - _A_SIDE, 0)
    said = _more(left) if left else _("Back to the first")
    shown = standings.positions(chapters[first : first + _A_SIDE])
    return shown, Button(said, onward) if len(starts) > 1 else None


def _obstacles(study: StudyState, focus: Position, place: ToNeighbours) -> tuple[Block, ...]:
    titles = study.outline.notion_titles
    untaught = [titles[need.notion] for need in focus.needs if not need.provider]
    named = ", ".join(untaught[:_UNTAUGHT_NAMED] + ["…"] * (len(untaught) > _UNTAUGHT_NAMED))
    note = bool(untaught) and caption(
        _("It also uses what no earlier chapter teaches: {notions}").format(notions=named)
    )
    if focus.mastery.level is None:
        return some(signpost("book", _(words.NO_QUESTIONS_YET)), note)
    if not focus.obstacles:
        return some(signpost("tick", _("Nothing stands in your way.")), note)
    shown, pager = parts.paged(focus.obstacles, place, _OBSTACLES_A_PAGE)
    links = (Link(titles[need.notion], ToPractice(need.notion), some(caption(_why(need)))) for need in shown)
    return some(heading(_("What stands in the way")), caption(_(words.TAP_TO_PRACTISE)), pager, *links, note)


def _why(need: Need) -> str:
    state = _("This has been hard so far.") if need.mastery.questions else _("You have not tried this yet.")
    where = _("It is taught in “{chapter}”.").format(chapter=need.provider.title) if need.provider else ""
    return f"{state} {where}".strip()
