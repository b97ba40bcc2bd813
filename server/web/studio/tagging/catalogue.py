"""A draft's chapters and notions, held ready to look up and search until its next edit."""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from functools import cached_property, lru_cache

from django.http import Http404

from notions.authoring.tag_suggestions import TagKind
from notions.course.content import Chapter, Course, Notion
from notions.course.graph import NotionGraph
from notions.plain import folded, searchable
from server.courses import models
from server.courses.drafts import at_one_revision, load_frame


class Catalogue:
    def __init__(self, frame: Course) -> None:
        self.frame = frame
        self.chapters = {chapter.id: chapter for chapter in sorted(frame.chapters, key=lambda chapter: chapter.grade)}
        self.notions = {notion.id: notion for notion in frame.notions}
        self.titles = {notion.id: notion.title for notion in frame.notions}
        self.grades = sorted({chapter.grade for chapter in frame.chapters})

    def chapter(self, id: str) -> Chapter:
        if id not in self.chapters:
            raise Http404
        return self.chapters[id]

    def notion(self, id: str) -> Notion:
        if id not in self.notions:
            raise Http404
        return self.notions[id]

    def place(self, chapter: Chapter) -> int:
        """The chapter's position in its grade, counted from 1."""
        return [id for id, other in self.chapters.items() if other.grade == chapter.grade].index(chapter.id) + 1

    @cached_property
    def graph(self) -> NotionGraph:
        return NotionGraph(list(self.chapters.values()), self.frame.settings.look_ahead)

    def teaching(self, notion: str) -> list[Chapter]:
        return self._carriers["expected"].get(notion, [])

    def needing(self, notion: str) -> list[Chapter]:
        return self._carriers["prerequisites"].get(notion, [])

    def uses(self, notion: str) -> int:
        return len(self.teaching(notion)) + len(self.needing(notion))

    def groups(self, field: str) -> list[str]:
        """The names of the units, or of the areas."""
        return sorted({getattr(notion, field) for notion in self.notions.values()} - {""}, key=searchable)

    def called(self, name: str) -> Notion | None:
        wanted = folded(name)
        return next((notion for notion in self.notions.values() if folded(notion.title) == wanted), None)

    def find_chapters(self, query: str) -> list[Chapter]:
        """The chapters that have every word of the query in their title, id or notions."""
        return (
            [self.chapters[id] for id in _holding(query, self._chapter_words)] if query else [*self.chapters.values()]
        )

    def find_notions(self, query: str) -> list[Notion]:
        """The notions that have every word of the query in their name, id, unit or area."""
        return [self.notions[id] for id in _holding(query, self._notion_words)] if query else [*self.notions.values()]

    def complete(self, typed: str, most: int, held: Container[str] = ()) -> list[Notion]:
        """Type-ahead matches: the exact name, then prefixes. Notions in `held` and rarely used ones come later."""
        start, exact, begins = searchable(typed).strip(), self.called(typed), beginnings(typed)

        def distance(notion: Notion) -> tuple[bool | int | str, ...]:
            title = searchable(notion.title)
            misses = not begins(notion), notion.id in held, title != start, not title.startswith(start)
            return notion is not exact, *misses, start not in title, -self.uses(notion.id), len(title), notion.id

        found = {notion.id: notion for notion in (*self.find_notions(typed), exact) if notion}
        return heapq.nsmallest(most, found.values(), key=distance)

    @cached_property
    def _carriers(self) -> dict[TagKind, dict[str, list[Chapter]]]:
        carriers: dict[TagKind, dict[str, list[Chapter]]] = {
            "prerequisites": defaultdict(list),
            "expected": defaultdict(list),
        }
        for kind, of_kind in carriers.items():
            for chapter in self.chapters.values():
                for notion in getattr(chapter, kind):
                    of_kind[notion].append(chapter)
        return carriers

    @cached_property
    def _notion_words(self) -> dict[str, str]:
        return {id: searchable(f"{n.title} {id} {n.unit} {n.area}") for id, n in self.notions.items()}

    @cached_property
    def _chapter_words(self) -> dict[str, str]:
        names = {id: searchable(f"{title} {id}") for id, title in self.titles.items()}
        return {
            id: " ".join(
                [searchable(f"{chapter.title} {id}"), *(names.get(notion, notion) for notion in chapter.notions)]
            )
            for id, chapter in self.chapters.items()
        }


def beginnings(typed: str) -> Callable[[Notion], bool]:
    """Whether each typed word begins a word of a notion's name or id. "ratio" is in "operations", but begins none."""
    starts = [re.compile(rf"(?<!\w){re.escape(word)}") for word in dict.fromkeys(searchable(typed).split())]
    return lambda notion: all(start.search(searchable(f"{notion.title} {notion.id}")) for start in starts)


def catalogue_of(course: models.Course) -> Catalogue:
    return _at_revision(course, course.revision)


@lru_cache(maxsize=3)
def _at_revision(course: models.Course, _revision: str) -> Catalogue:
    return Catalogue(at_one_revision(course, load_frame))


def _holding(query: str, texts: dict[str, str]) -> Iterable[str]:
    ids: Iterable[str] = texts
    for word in set(searchable(query).split()):
        ids = [id for id in ids if word in texts[id]]
    return ids
