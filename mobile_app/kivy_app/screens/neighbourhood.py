"""The map around one chapter: what it builds on, what it opens, and what stands in the way."""

from collections.abc import Mapping, Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.device.study import Study
from mobile_app.kivy_app.screens.plan import chapter_goal_button
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Card, Column, Row
from mobile_app.kivy_app.widgets.footing import legend
from mobile_app.kivy_app.widgets.icons import Icon, IconName
from mobile_app.kivy_app.widgets.listing import caption, link, section
from mobile_app.kivy_app.widgets.map import Neighbourhood, Node, Nodes
from mobile_app.kivy_app.widgets.pager import Paged
from mobile_app.kivy_app.widgets.richtext import Text
from notions.advice.guidance import Links, Need, Place, places
from notions.course.content import Chapter
from notions.language import _, ngettext
from notions.learner.state import Learner

_OBSTACLES_A_PAGE = 4
_UNTAUGHT_NAMED = 6


def first_things(place: Place, titles: Mapping[str, str]) -> list[Text]:
    """A line that names the worst obstacle, if there is one."""
    if not (obstacles := place.obstacles):
        return []
    more = len(obstacles) - 1
    several = ngettext("First: {notion}, and {count} more", "First: {notion}, and {count} more", more)
    words = several if more else _("First: {notion}")
    return [caption(words.format(notion=titles[obstacles[0].notion], count=more))]


class NeighbourhoodScreen(SteadyScreen):
    def __init__(self, visit: Visit, study: Study, chapter: str) -> None:
        super().__init__(_("My map"), visit.navigator.back)
        self._visit, self._study, self._chapter = visit, study, chapter
        self._turns = {"above": 0, "below": 0}  # how often each side has been asked for more

    def refresh(self) -> None:
        learner = self._study.learner
        if self.has_changed(learner, self._study.learned_plan):
            self._nodes = Nodes.for_student(learner, self._study.plan(), partial(self._move_to, learner))
            self._show(learner)

    def _move_to(self, learner: Learner, chapter: Chapter) -> None:
        self._chapter, self._turns = chapter.id, dict.fromkeys(self._turns, 0)
        self._show(learner)

    def _turn(self, learner: Learner, side: str) -> None:
        self._turns[side] += 1
        self._show(learner, keep_place=True)

    def _show(self, learner: Learner, keep_place: bool = False) -> None:
        outline = learner.release.outline
        self.body.clear_widgets()
        if not (chapter := outline.graph.chapters.get(self._chapter)):
            self.add(Text(_("This chapter is no longer part of the course.")))
            self.set_actions()
            return
        [place] = places(learner, [chapter], self._study.clock())
        self.title.text = _("My map · Grade {grade}").format(grade=chapter.grade)
        self.add(self._drawing(learner, place), *self._panel(place, outline.notion_titles), legend())
        aim = [chapter_goal_button(self._visit, self._study, chapter.id)] if chapter.id in outline.pools else []
        self.set_actions(PrimaryButton(_("Open this chapter"), self._open), *aim)
        if not keep_place:
            self.hold()
            self.scroll.scroll_y = 1
            self.keep_in_view(self.drawing.focus)

    def _drawing(self, learner: Learner, place: Place) -> Neighbourhood:
        outline, chapter = learner.release.outline, place.chapter
        title, notes = Text(chapter.title, TYPE.question, bold=True), first_things(place, outline.notion_titles)
        focus = Node(place, title, self._nodes, self._open, *notes)
        self.drawing = Neighbourhood(focus, self._visit.navigator.width)
        providers, opened = place.providers, Links(outline).opened_by(chapter)
        above, more_above = self._side(learner, "above", providers, chapter.grade)
        below, more_below = self._side(learner, "below", opened, chapter.grade)
        headings = (
            Row(caption(_("It builds on") if providers else _("No other chapter comes before it.")), *more_above),
            Column(caption(_("It opens") if opened else _("No other chapter builds on it.")), padding=(0, dp(2))),
        )
        self.drawing.show(above, below, headings)
        self.drawing.add(*more_below)
        return self.drawing

    def _side(
        self, learner: Learner, side: str, chapters: list[Chapter], grade: int
    ) -> tuple[list[Node], list[QuietButton]]:
        """The nodes that there is room for, and a button for the others."""
        room = self.drawing.room
        starts = range(0, len(chapters) or 1, room)
        first = starts[self._turns[side] % len(starts)]
        nodes = [
            self._nodes.of(place, TYPE.caption, *_grade_note(place.chapter, grade))
            for place in places(learner, chapters[first : first + room], self._study.clock())
        ]
        if len(starts) == 1:
            return nodes, []
        left = len(chapters) - first - len(nodes)
        words = ngettext("{count} more", "{count} more", left).format(count=left) if left else _("Back to the first")
        return nodes, [QuietButton(words, partial(self._turn, learner, side))]

    def _panel(self, place: Place, titles: Mapping[str, str]) -> list[Widget]:
        def cards(needs: Sequence[Need]) -> list[Widget]:
            return [link(titles[n.notion], partial(self._practise, n.notion), caption(_why(n))) for n in needs]

        panel: list[Widget] = [_verdict("tick", _("Nothing stands in your way."))]
        if obstacles := place.obstacles:
            panel = [section(_("What stands in the way")), caption(_("Tap one to practise it."))]
            panel.append(Paged(obstacles, _OBSTACLES_A_PAGE, cards))
        elif place.mastery.level is None:
            panel = [_verdict("book", _("This chapter has no questions yet."))]
        if untaught := [titles[need.notion] for need in place.needs if not need.provider]:
            named = ", ".join(untaught[:_UNTAUGHT_NAMED] + ["…"] * (len(untaught) > _UNTAUGHT_NAMED))
            panel.append(caption(_("It also uses what no earlier chapter teaches: {notions}").format(notions=named)))
        return panel

    def _open(self) -> None:
        from mobile_app.kivy_app.screens.chapter import ChapterScreen

        self._visit.navigator.open(ChapterScreen(self._visit, self._study, self._chapter))

    def _practise(self, notion: str) -> None:
        from mobile_app.kivy_app.screens.practice import PracticeScreen

        self._visit.navigator.open(PracticeScreen(self._visit, self._study, notion))


def _verdict(icon: IconName, words: str) -> Card:
    return Card(Row(Icon(icon, PALETTE.primary), Text(words, bold=True)), fill=PALETTE.primary_soft)


def _grade_note(chapter: Chapter, grade: int) -> list[Text]:
    words = _("Grade {grade}").format(grade=chapter.grade)
    return [Text(words, TYPE.caption, PALETTE.muted)] if chapter.grade != grade else []


def _why(need: Need) -> str:
    state = _("This has been hard so far.") if need.mastery.questions else _("You have not tried this yet.")
    return " ".join(
        [state, *([_("It is taught in “{chapter}”.").format(chapter=need.provider.title)] if need.provider else [])]
    )
