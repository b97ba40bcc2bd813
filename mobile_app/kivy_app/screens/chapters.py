"""A course's chapters: one grade at a time, or those of any grade that match a search."""

from collections.abc import Iterable, Sequence
from functools import partial

from kivy.clock import Clock
from kivy.metrics import dp

from mobile_app.device.study import Study
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.screens.chapter import ChapterScreen
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.cards import Column, TapCard
from mobile_app.kivy_app.widgets.fields import TextField
from mobile_app.kivy_app.widgets.listing import caption, link
from mobile_app.kivy_app.widgets.long_list import LongList
from mobile_app.kivy_app.widgets.standing import mastery_bar
from mobile_app.kivy_app.widgets.tabs import Tabs
from notions.course.content import Chapter
from notions.course.search import chapters_of_grade, find_chapters
from notions.language import _, ngettext
from notions.learner.mastery import chapter_mastery

_TYPING_PAUSE = 0.1  # seconds


class ChaptersScreen(Screen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__(_("Chapters"), visit.navigator.back)
        self._visit, self._study = visit, study
        self._learner = study.learner
        self._grade = self._learner.grade
        self.search = TextField(_("Search all grades"))
        self._heading = Column(spacing=dp(4))
        self._rows = Column()
        self._bars: dict[str, Column] = {}  # by chapter, for the rows built so far
        self._list_soon = Clock.create_trigger(lambda _dt: self._list(), _TYPING_PAUSE)
        self.search.bind(text=lambda *_: self._list_soon())
        self.add(self.search, self._heading, self._rows)
        self._list()

    def refresh(self) -> None:
        learner, before = self._study.learner, self._learner
        self._learner = learner
        if learner.release is not before.release:
            self._list()
        elif learner is not before:
            self._show_mastery(self._bars)

    @property
    def _query(self) -> str:
        return str(self.search.text).strip()

    def _list(self) -> None:
        self._heading.clear_widgets()
        if self._query:
            self._list_matches()
            return
        grades = self._learner.release.outline.grades
        nearest = min(grades, key=lambda grade: abs(grade - self._grade))
        if len(grades) > 1:
            self._heading.add(caption(_("Grade")), Tabs({g: str(g) for g in grades}, nearest, self._list_grade))
        self._list_grade(nearest)

    def _list_grade(self, grade: int) -> None:
        self._grade = grade
        self._show(chapters_of_grade(self._learner.release.outline, grade))

    def _list_matches(self) -> None:
        found = find_chapters(self._learner.release, self._query, self._learner.grade)
        count = ngettext("{count} chapter found", "{count} chapters found", len(found)).format(count=len(found))
        self._heading.add(caption(count if found else _("Nothing found. Try a shorter word.")))
        self._show(found)

    def _show(self, chapters: Sequence[Chapter]) -> None:
        self._bars = {}
        self._rows.clear_widgets()
        self._rows.add(LongList(map(self._card, chapters), spacing=dp(8)))
        self.scroll.scroll_y = 1

    def _card(self, chapter: Chapter) -> TapCard:
        self._bars[chapter.id] = Column()
        self._show_mastery([chapter.id])
        grade = [caption(_("Grade {grade}").format(grade=chapter.grade))] if self._query else []
        return link(chapter.title, partial(self._open, chapter), *grade, self._bars[chapter.id])

    def _show_mastery(self, chapters: Iterable[str]) -> None:
        for chapter, known in chapter_mastery(self._learner, chapters, self._study.clock()).items():
            self._bars[chapter].clear_widgets()
            self._bars[chapter].add(mastery_bar(known))

    def _open(self, chapter: Chapter) -> None:
        self._visit.navigator.open(ChapterScreen(self._visit, self._study, chapter.id))
