"""One chapter: how well its notions are known, what there is to read, and the way into its quiz."""

from functools import partial

from kivy.metrics import dp

from mobile_app.navigation import Screen
from mobile_app.screens import quiz
from mobile_app.screens.reading import ReadingScreen, lesson_title
from mobile_app.study import Study
from mobile_app.theme import PALETTE
from mobile_app.visit import Visit
from mobile_app.widgets.buttons import PrimaryButton
from mobile_app.widgets.cards import Card, Column
from mobile_app.widgets.listing import caption, link, section
from mobile_app.widgets.meter import Meter
from mobile_app.widgets.richtext import Text
from notions.brief import Brief
from notions.mastery import Mastery, Standing, mastery


class ChapterScreen(Screen):
    def __init__(self, visit: Visit, study: Study, chapter: str, *, harder: bool = False) -> None:
        super().__init__("", visit.navigator.back)
        self._visit, self._study, self._chapter, self._harder = visit, study, chapter, harder
        self._shown: object = None

    def refresh(self) -> None:
        learner = self._study.learner
        if learner is self._shown:
            return
        self._shown, outline = learner, learner.release.outline
        self.body.clear_widgets()
        self.set_actions()
        chapter = outline.graph.chapters.get(self._chapter)
        if not chapter:
            self.add(Text("This chapter is no longer part of the course."))
            return
        self.title.text = chapter.title
        if known := mastery(learner, chapter.expected, self._study.clock()):
            bars = (_mastery_bar(outline.notion_titles[notion], level) for notion, level in known.items())
            self.add(Card(*bars, spacing=dp(16)))
        self._list_reading()
        if chapter.id in outline.pools:
            self.set_actions(PrimaryButton("Start a harder quiz" if self._harder else "Start the quiz", self._start))
        else:
            self.add(caption("This chapter has no questions yet."))

    def _list_reading(self) -> None:
        text = self._study.release.text(self._chapter)
        if text.reading.texts:
            self.add(section("Read"))
        for number, lesson in enumerate(text.reading.lessons, 1):
            title = lesson_title(text.typeset.documents[lesson]) or f"Lesson {number}"
            self.add(link(title, partial(self._read, number), caption("Lesson")))
        if text.reading.essential:
            self.add(link("The Essential", partial(self._read, 0), caption("The key points, on one card")))

    def _read(self, lesson: int) -> None:
        self._visit.navigator.open(ReadingScreen(self._visit, self._study, self._study.release, self._chapter, lesson))

    def _start(self) -> None:
        unfinished = self._study.unfinished
        sitting = self._study.resume() if unfinished and unfinished.brief.chapter == self._chapter else None
        sitting = sitting or self._study.start(Brief.of_chapter(self._chapter, harder=self._harder))
        self._visit.navigator.replace(quiz.QuizScreen(self._visit, self._study, sitting))


def _mastery_bar(notion: str, known: Mastery) -> Column:
    words, level = known.standing.capitalize(), (known.level or 0) if known.questions else 0
    if known.questions:
        words += f" · {level:.0%}, from {known.questions} question{'s' * (known.questions > 1)}"
    colour = PALETTE.right if known.standing is Standing.MASTERED else PALETTE.primary
    return Column(Text(notion, bold=True), Meter(level, colour), caption(words), spacing=dp(5))
