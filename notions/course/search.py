"""Finding chapters by their grade, or by the words of their titles and notions."""

from weakref import WeakKeyDictionary

from notions.course.content import Chapter
from notions.course.outline import Outline
from notions.course.release import Release
from notions.plain import searchable

_Index = list[tuple[Chapter, str, str]]
_indexes: WeakKeyDictionary[Release, _Index] = WeakKeyDictionary()  # weak, or a search would keep an old release alive


def chapters_of_grade(outline: Outline, grade: int) -> list[Chapter]:
    """In the course's order, but for those with no quiz yet, which would hide the rest and so come last."""
    of_grade = (chapter for chapter in outline.chapters if chapter.grade == grade)
    return sorted(of_grade, key=lambda chapter: chapter.id not in outline.pools)


def find_chapters(release: Release, query: str, grade: int) -> list[Chapter]:
    """Those that hold every word: matches in a title first, and then the nearest to `grade`."""
    words = searchable(query).split()
    index = _indexes.get(release) or _indexes.setdefault(release, _index(release))
    hits = [(chapter, title) for chapter, title, text in index if all(word in text for word in words)]
    hits.sort(key=lambda hit: (not all(word in hit[1] for word in words), abs(hit[0].grade - grade)))
    return [chapter for chapter, _title in hits]


def _index(release: Release) -> _Index:
    """Each chapter, its title, and its title with the notions that it teaches."""
    notions = {notion: searchable(title) for notion, title in release.outline.notion_titles.items()}
    titled = ((chapter, searchable(chapter.title)) for chapter in release.outline.chapters)
    return [(chapter, title, " ".join([title, *(notions[n] for n in chapter.expected)])) for chapter, title in titled]
