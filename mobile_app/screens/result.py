"""The end of a quiz: the strategy, three chapters and an Essential, each with its reason."""

from functools import partial

from kivy.metrics import dp

from mobile_app.navigation import Screen
from mobile_app.screens import chapter
from mobile_app.screens.reading import ReadingScreen
from mobile_app.study import Study
from mobile_app.theme import PALETTE, TYPE
from mobile_app.visit import Visit
from mobile_app.widgets.cards import Card, TapCard
from mobile_app.widgets.listing import caption, link, section
from mobile_app.widgets.richtext import Text
from notions.reasons import advice, headline, reason
from notions.recommendation import Suggestion, Why
from notions.result import Result
from notions.sitting import Sitting

_MOST_NOTIONS = 3


class ResultScreen(Screen):
    def __init__(self, visit: Visit, study: Study, sitting: Sitting, result: Result) -> None:
        super().__init__(result.chapter.title, visit.navigator.back)
        self._visit, self._study, self._sitting, self.result = visit, study, sitting, result
        self._sync_state = caption("")
        self.add(
            Card(
                caption(f"{result.right} of {result.asked} right"),
                Text(headline(result.strategy), TYPE.title, PALETTE.primary, bold=True),
                Text(advice(result.strategy)),
                spacing=dp(2),
                fill=PALETTE.primary_soft,
                border=PALETTE.primary_soft,
            ),
            section("Study next"),
            *(self._card(suggestion, rank) for rank, suggestion in enumerate(result.chapters, 1)),
        )
        if result.essential:
            self.add(section("The Essential"), self._card(result.essential, 0))
        self.add(self._sync_state)

    def refresh(self) -> None:
        self._sync_state.text = self._visit.sync_state()

    def _card(self, suggestion: Suggestion, rank: int) -> TapCard:
        titles = self._sitting.release.outline.notion_titles
        shared = ", ".join(titles[notion] for notion in suggestion.notions[:_MOST_NOTIONS])
        tags = " · ".join(filter(None, [f"Grade {suggestion.chapter.grade}", shared]))
        why = caption(reason(suggestion, self.result.chapter, self.result.strategy, titles))
        return link(
            suggestion.chapter.title,
            partial(self._follow, suggestion, rank),
            Text(tags, TYPE.caption, PALETTE.primary),
            why,
        )

    def _follow(self, suggestion: Suggestion, rank: int) -> None:
        visit, study, id = self._visit, self._study, suggestion.chapter.id
        study.note_followed(self._sitting.id, id, rank)
        if suggestion.why is Why.ESSENTIAL:
            visit.navigator.open(ReadingScreen(visit, study, self._sitting.release, id, 0))
        else:
            visit.navigator.replace(chapter.ChapterScreen(visit, study, id, harder=suggestion.why is Why.HARDER))
