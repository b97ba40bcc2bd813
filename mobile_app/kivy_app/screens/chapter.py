"""One chapter: how well its notions are known, what there is to read, and the way into its quiz."""

from functools import partial

from mobile_app.device.downloads import missing_media
from mobile_app.device.study import Study
from mobile_app.kivy_app.screens import plan, practice, quiz
from mobile_app.kivy_app.screens.downloads import MediaCard
from mobile_app.kivy_app.screens.reading import ReadingScreen
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Column
from mobile_app.kivy_app.widgets.listing import caption, section
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.tiles import signpost
from mobile_app.screens.progress_wording import lesson_titles
from notions.course.outline import Outline
from notions.language import _
from notions.learner.brief import Brief


class ChapterScreen(SteadyScreen):
    def __init__(self, visit: Visit, study: Study, chapter: str, *, harder: bool = False) -> None:
        super().__init__("", visit.navigator.back)
        self._visit, self._study, self._chapter, self._harder = visit, study, chapter, harder
        self._media = Column()

    def refresh(self) -> None:
        learner = self._study.learner
        if self.has_changed(learner, self._under_way):
            self._draw(learner.release.outline)
        self._offer_media(learner.release.outline)

    def _offer_media(self, outline: Outline) -> None:
        self._media.clear_widgets()
        if chapter := outline.graph.chapters.get(self._chapter):
            self._media.add(caption(_("Grade {grade}").format(grade=chapter.grade)))
            if missing_media(self._study.profile, self._study.course, chapter.id):
                self._media.add(MediaCard(self._visit, self._study.course, chapter.id))

    def _draw(self, outline: Outline) -> None:
        self.body.clear_widgets()
        self.set_actions()
        chapter = outline.graph.chapters.get(self._chapter)
        if not chapter:
            self.add(Text(_("This chapter is no longer part of the course.")))
            return
        self.title.text = chapter.title
        self.add(self._media)
        self._list_reading()
        if chapter.expected:
            self.add(
                section(_("Practise a notion")), *practice.notion_cards(self._visit, self._study, chapter.expected)
            )
        if chapter.id in outline.pools:
            aim = plan.chapter_goal_button(self._visit, self._study, chapter.id)
            self.set_actions(PrimaryButton(self._action(), self._start), aim)
        else:
            self.set_actions(caption(_("This chapter has no questions yet.")))

    @property
    def _under_way(self) -> bool:
        unfinished = self._study.unfinished
        return bool(unfinished and unfinished.brief.chapter == self._chapter)

    def _action(self) -> str:
        if self._under_way:
            return _("Finish my quiz")
        return _("Start a harder quiz") if self._harder else _("Start the quiz")

    def _list_reading(self) -> None:
        text = self._study.release.text(self._chapter)
        for number, title in enumerate(lesson_titles(text), 1):
            self.add(signpost("book", title, _("Lesson"), partial(self._read, number)))
        if text.reading.essential:
            self.add(signpost("box_on", _("The Essential"), _("The key points, on one card"), partial(self._read, 0)))

    def _read(self, lesson: int) -> None:
        self._visit.navigator.open(ReadingScreen(self._visit, self._study, self._study.release, self._chapter, lesson))

    def _start(self) -> None:
        sitting = self._study.resume() if self._under_way else None
        sitting = sitting or self._study.start(Brief.of_chapter(self._chapter, harder=self._harder))
        self._visit.navigator.replace(quiz.QuizScreen(self._visit, self._study, sitting))
