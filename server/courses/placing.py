"""Gives a bank's questions their chapters and notions in a course."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import mode

from django.utils.translation import gettext

from notions.course.content import Chapter, Course, Notion
from notions.course.question import Question
from notions.formats.banks.bank import FoundChapter
from notions.formats.doubts import asked
from notions.formats.names import LONGEST_TITLE, checked, one_line
from notions.plain import folded
from server.courses.fresh_ids import FreshIds

_USUAL_GRADE = 7  # for the first chapters of a course


class Places:
    """Finds or makes the chapter and notions of imported questions. `known` maps categories to earlier chapters."""

    def __init__(
        self,
        draft: Course,
        known: Mapping[str, str],
        grade: int | None,
        retired: Iterable[str],
        former: Mapping[str, str],
    ) -> None:
        self.new_chapters: list[Chapter] = []
        self.new_notions: list[Notion] = []
        ids = {chapter.id for chapter in draft.chapters}
        self.by_category = {category: id for category, id in known.items() if id in ids}
        self._chapters = {folded(each.title): each.id for each in reversed(draft.chapters)}
        self._by_id = {folded(each.id): each for each in draft.chapters}
        self._notions = notions_by_name(draft.notions, former)
        self._chapter_ids = FreshIds([*ids, *retired])
        self._grade = mode([chapter.grade for chapter in draft.chapters] or [_USUAL_GRADE]) if grade is None else grade
        nearest = min(draft.chapters, key=lambda chapter: abs(chapter.grade - self._grade), default=None)
        self._cycle = nearest.cycle if nearest else ""

    def chapter(self, category: str, otherwise: str) -> str:
        """`otherwise` names the chapter when there is no category."""
        if (key := folded(category)) not in self.by_category:
            title = one_line(category, LONGEST_TITLE) or one_line(otherwise, LONGEST_TITLE) or "Imported questions"
            self.by_category[key] = (
                self._chapters.get(folded(title)) or self._with_id(title, is_sure=not key) or self._new_chapter(title)
            )
        return self.by_category[key]

    def tagged(self, found: FoundChapter, titles: Mapping[str, str]) -> str:
        """The chapter's id. Only a new one takes the file's tags, since an expert may have changed the others'."""
        known = len(self.new_chapters)
        id = self.chapter(found.title, "")
        expected = [self.notion(name, titles[name], unit=found.title) for name in found.expected]
        needed = [self.notion(name, titles[name]) for name in found.prerequisites]
        self.new_chapters[known:] = [
            replace(each, expected=tuple(expected), prerequisites=tuple(needed)) for each in self.new_chapters[known:]
        ]
        return id

    def notion(self, name: str, title: str = "", unit: str = "") -> str:
        if folded(name) not in self._notions:
            id = self._notions[folded(name)] = checked(name, "notion")
            self.new_notions.append(Notion(id, title or id, unit))
        return self._notions[folded(name)]

    def with_notion_ids(self, question: Question) -> Question:
        """Unlike `notion`, it makes none: a name that the course lacks stays as it is."""
        ids = (self._notions.get(folded(name), name) for name in question.notions)
        return replace(question, notions=tuple(dict.fromkeys(ids)))

    def _with_id(self, name: str, *, is_sure: bool) -> str:
        """An id comes from a chapter's first title, and the chapter may have been given to another subject since."""
        if not (chapter := self._by_id.get(folded(name))):
            return ""
        readings = {
            "same": gettext("That chapter, “%(chapter)s”") % {"chapter": chapter.title},
            "new": gettext("A new chapter, “%(name)s”") % {"name": name},
        }
        question = gettext(
            "“%(name)s” is no chapter's title, but it is the id of “%(chapter)s”. Where do its questions go?"
        ) % {"name": name, "chapter": chapter.title}
        likely = "same" if name == chapter.id else "new"
        return chapter.id if is_sure or asked(f"chapter-{chapter.id}", question, readings, likely) == "same" else ""

    def _new_chapter(self, title: str) -> str:
        id = self._chapter_ids.named("-".join(re.findall(r"\w+", folded(title)))[:60].strip("-") or "chapter")
        self._chapters[folded(title)] = id
        self.new_chapters.append(Chapter(id, title, self._grade, cycle=self._cycle))
        return id


def notions_by_name(named: Sequence[Notion], former: Mapping[str, str]) -> dict[str, str]:
    """Ids by folded name. On a clash an id wins, then the earlier of two titles, and last a `former` name."""
    titles = {folded(each.title): each.id for each in reversed(named)}
    return {**former, **titles, **{folded(each.id): each.id for each in named}}
