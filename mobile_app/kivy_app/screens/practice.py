"""Practice on one notion, at a level that the student chooses."""

from collections.abc import Iterable
from functools import partial

from mobile_app.device.study import Study
from mobile_app.kivy_app.screens import quiz, starting
from mobile_app.kivy_app.screens.downloads import MediaCard
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Card, Column
from mobile_app.kivy_app.widgets.listing import caption, link, section
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.standing import mastery_bar
from mobile_app.kivy_app.widgets.tabs import Tabs
from mobile_app.kivy_app.widgets.tiles import banner
from mobile_app.screens.quiz_wording import LEVELS
from notions.language import _
from notions.learner.brief import Brief, Level
from notions.learner.mastery import mastery


def level_tabs(chosen: Level) -> Tabs[Level]:
    return Tabs({level: _(words) for level, words in LEVELS.items()}, chosen)


def notion_cards(visit: Visit, study: Study, notions: Iterable[str]) -> list[Card]:
    """Each shows a notion's mastery, and leads to practice if it has questions."""
    learner, cards = study.learner, []
    titles = learner.release.outline.notion_titles
    for notion, known in mastery(learner, (notion for notion in notions if notion in titles), study.clock()).items():
        if known.level is None:
            cards.append(Card(Text(titles[notion], bold=True), mastery_bar(known), spacing=0))
        else:
            cards.append(link(titles[notion], partial(_open, visit, study, notion), mastery_bar(known)))
    return cards


def _open(visit: Visit, study: Study, notion: str) -> None:
    visit.navigator.open(PracticeScreen(visit, study, notion))


class PracticeScreen(SteadyScreen):
    def __init__(self, visit: Visit, study: Study, notion: str) -> None:
        super().__init__(_("Practice"), visit.navigator.back)
        self._visit, self._study, self._notion = visit, study, notion
        learner = study.learner
        known = mastery(learner, [notion], study.clock())[notion]
        about = banner(_("Notion"), learner.release.outline.notion_titles.get(notion, notion), "")
        about.add(mastery_bar(known))
        self._media = Column()
        self.add(about)
        if known.level is not None:
            self._levels = level_tabs(Level.USUAL)
            self.add(section(_("How hard?")), self._levels, caption(_("The questions are picked to suit you.")))
            self.set_actions(PrimaryButton(_("Start practising"), self._start))
        self.add(self._media)

    def refresh(self) -> None:
        self._media.clear_widgets()
        if lacking := starting.chapter_lacking_media(self._study, Brief.of_notion(self._notion)):
            self._media.add(MediaCard(self._visit, self._study.course, lacking))

    def _start(self) -> None:
        sitting = self._study.start(Brief.of_notion(self._notion, self._levels.chosen))
        self._visit.navigator.replace(quiz.QuizScreen(self._visit, self._study, sitting))
