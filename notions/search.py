"""Finding chapters by the words of their titles and notions."""

from functools import lru_cache

from notions.course import Chapter
from notions.plain import searchable
from notions.release import Release


def find_chapters(release: Release, query: str, grade: int) -> list[Chapter]:
    """Those that hold every word: matches in a title first, and then the nearest to `grade`."""
    words = searchable(query).split()
    hits = [(chapter, title) for chapter, title, text in _index(release) if all(word in text for word in words)]
    hits.sort(key=lambda hit: (not all(word in hit[1] for word in words), abs(hit[0].grade - grade)))
    return [chapter for chapter, _title in hits]


@lru_cache(maxsize=8)
def _index(release: Release) -> list[tuple[Chapter, str, str]]:
    """Each chapter, its title, and its title with the notions that it teaches."""
    notions = {notion: searchable(title) for notion, title in release.outline.notion_titles.items()}
    titled = ((chapter, searchable(chapter.title)) for chapter in release.outline.chapters)
    return [(chapter, title, " ".join([title, *(notions[n] for n in chapter.expected)])) for chapter, title in titled]
