"""A student's last weeks, and the notions that they have mastered or are learning."""

from functools import partial
from math import ceil

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.device.study import Study
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.screens.past import PastScreen
from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Card, Column, Row
from mobile_app.kivy_app.widgets.chart import LevelLine, PracticeBars
from mobile_app.kivy_app.widgets.footing import Badge
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.listing import caption, link, section
from mobile_app.kivy_app.widgets.long_list import LongList
from mobile_app.kivy_app.widgets.meter import Steps
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.standing import mastery_bar
from mobile_app.screens.progress_wording import area_title, level_words
from notions.advice.guidance import Footing, next_step
from notions.language import _, ngettext
from notions.learner.progress import WEEKS_SHOWN, Area, Week, areas, weeks
from notions.learner.state import Learner

_MOST_STEPS = 16  # in an area's bar: one a notion, or an even sample of them


class ProgressScreen(Screen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__(_("My progress"), visit.navigator.back)
        self._visit, self._study = visit, study

    def refresh(self) -> None:
        if not self.has_changed(learner := self._study.learner):
            return
        now = self._study.clock()
        self.body.clear_widgets()
        past = PrimaryButton(
            _("See my past quizzes"), lambda: self._visit.navigator.open(PastScreen(self._visit, self._study))
        )
        self.set_actions(past)
        if learner.is_newcomer:
            self.add(_invitation())
            if not self._study.past_sittings(1):
                self._offer_a_first_quiz(learner)
            return
        self.add(_chart(weeks(learner, now, WEEKS_SHOWN)))
        if begun := areas(learner, now):
            self.add(section(_("What I know")), LongList(map(self._card, begun)))

    def _offer_a_first_quiz(self, learner: Learner) -> None:
        from mobile_app.kivy_app.screens.chapter import ChapterScreen

        def open_chapter(chapter: str) -> None:
            self._visit.navigator.open(ChapterScreen(self._visit, self._study, chapter))

        step = next_step(learner)
        self.set_actions(
            *[PrimaryButton(_("Go to my first quiz"), partial(open_chapter, step.chapter.id))] if step else []
        )

    def _card(self, area: Area) -> Widget:
        return link(area_title(area), partial(self._open, area), *_tally(area))

    def _open(self, area: Area) -> None:
        self._visit.navigator.open(AreaScreen(self._visit, self._study, area))


class AreaScreen(Screen):
    """The notions of one area that the student has begun, each leading to practice."""

    def __init__(self, visit: Visit, study: Study, area: Area) -> None:
        super().__init__(area_title(area), visit.navigator.back)
        self._visit, self._study, self._area = visit, study, area.title

    def refresh(self) -> None:
        if not self.has_changed(learner := self._study.learner):
            return
        titles = learner.release.outline.notion_titles
        own = [area for area in areas(learner, self._study.clock()) if area.title == self._area]
        notions = [entry for area in own for entry in (area.learning | area.mastered).items()]
        cards = (link(titles[id], partial(self._practise, id), mastery_bar(held)) for id, held in notions)
        self.body.clear_widgets()
        self.add(caption(_("Tap one to practise it.")), LongList(cards))

    def _practise(self, notion: str) -> None:
        from mobile_app.kivy_app.screens.practice import PracticeScreen

        self._visit.navigator.open(PracticeScreen(self._visit, self._study, notion))


def _invitation() -> Column:
    return Column(
        Icon("chart", PALETTE.primary, 72),
        Text(_("Your progress starts here"), TYPE.heading, bold=True, align="center"),
        Text(
            _("Answer a few questions, then come back to see what you know grow."), color=PALETTE.muted, align="center"
        ),
        padding=(0, dp(64), 0, 0),
    )


def _chart(shown: list[Week]) -> Card:
    ago = len(shown) - 1
    start = ngettext("{count} week ago", "{count} weeks ago", ago).format(count=ago)
    return Card(
        Text(_("My level"), bold=True),
        caption(level_words(shown[-1].level)),
        LevelLine([week.level for week in shown]),
        Column(Text(_("Questions I answered"), bold=True), padding=(0, dp(10), 0, 0)),
        PracticeBars([week.answers for week in shown]),
        Row(
            Text(start, TYPE.caption, PALETTE.muted, size_hint_x=1.2),
            Text(_("This week"), TYPE.caption, PALETTE.muted, align="right"),
            spacing=0,
        ),
        spacing=dp(4),
    )


def _tally(area: Area) -> list[Widget]:
    mastered, learning = len(area.mastered), len(area.learning)
    lines = {
        Footing.KNOWN: _("Mastered: {count} of {total}").format(count=mastered, total=area.notions),
        Footing.STARTED: _("Learning: {count}").format(count=learning),
    }
    rows = (Row(Badge(footing), caption(words), spacing=dp(6)) for footing, words in lines.items())
    inks = [PALETTE.right] * mastered + [PALETTE.primary] * learning
    inks += [PALETTE.line] * (area.notions - len(inks))
    return [Column(Steps(inks[:: ceil(len(inks) / _MOST_STEPS)]), padding=(0, dp(4))), *rows]
