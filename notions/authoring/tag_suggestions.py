"""Tags that a chapter may lack, voted for by the chapters most like it."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from notions.authoring.text_similarity import TextIndex, words_of
from notions.course.content import Chapter, Course
from notions.course.graph import NotionGraph
from notions.language import _, ngettext

TagKind = Literal["prerequisites", "expected"]
KINDS: tuple[TagKind, ...] = ("prerequisites", "expected")
SHOWN = 5  # of each kind
_WORDS_NAMED = 3


@dataclass(frozen=True)
class Weights:
    """The first five are what `benchmarks/suggestions.py --tune` picks."""

    voters: int = 20
    tags: float = 1.0  # weight of similarity in tags, where similarity in wording has 1
    taught: float = 1.0  # weight of a vote from an earlier chapter's expected notions; its prerequisites have 1
    per_grade: float = 1.0  # what is left of a vote after each grade between the two chapters
    spread: float = 0.0  # a vote is divided by the number of notions that it goes to, to this power
    named: float = 0.25  # the vote for a notion whose name is in the chapter's text
    named_in_title: float = 1.0


@dataclass(frozen=True)
class TagSuggestion:
    kind: TagKind
    notion: str
    score: float
    reason: str


@dataclass(frozen=True)
class _Vote:
    kind: TagKind
    notion: str
    weight: float
    voter: Chapter | None = None  # None: the chapter's own text names the notion


class Suggester:
    def __init__(self, course: Course, wording: TextIndex, weights: Weights | None = None) -> None:
        """`wording` has a text for each chapter."""
        self._graph = NotionGraph(course.chapters)
        self._titles = {notion.id: notion.title for notion in course.notions}
        self._wording = wording
        self._weights = weights or Weights()

    def suggest(self, chapter: Chapter) -> list[TagSuggestion]:
        """Best first. A notion that the chapter already has, as either kind, is left out."""
        ballots: dict[tuple[TagKind, str], list[_Vote]] = defaultdict(list)
        tagged = chapter.notions
        for vote in (*self._votes_of_the_alike(chapter), *self._votes_by_name(chapter)):
            if vote.notion not in tagged:
                ballots[vote.kind, vote.notion].append(vote)
        found = [
            TagSuggestion(kind, notion, sum(vote.weight for vote in votes), self._reason(chapter, votes))
            for (kind, notion), votes in ballots.items()
        ]
        return sorted(found, key=lambda each: (-round(each.score, 12), each.notion, each.kind))

    def _most_alike(self, chapter: Chapter) -> list[tuple[Chapter, float]]:
        likeness = defaultdict(float, self._wording.likeness(chapter.id))
        for candidate in self._graph.similar(chapter.notions) if self._weights.tags else ():
            likeness[candidate.chapter.id] += self._weights.tags * candidate.score
        alike = [
            (other, likeness[other.id] * self._weights.per_grade ** abs(other.grade - chapter.grade))
            for other in self._graph.chapters.values()
            if other.id in likeness and other.id != chapter.id and (other.prerequisites or other.expected)
        ]
        return heapq.nlargest(self._weights.voters, alike, key=lambda pair: pair[1])

    def _votes_of_the_alike(self, chapter: Chapter) -> Iterator[_Vote]:
        known, taught = self._taught_by(chapter.grade), self._taught_by(None)
        for other, likeness in self._most_alike(chapter):
            needs = [n for n in other.prerequisites if n in known or n not in taught]
            yield from self._shared_out("prerequisites", needs, likeness, other)
            if other.grade <= chapter.grade:
                yield from self._shared_out("prerequisites", [*other.expected], likeness * self._weights.taught, other)
            if other.grade == chapter.grade and (not chapter.expected or set(chapter.expected) & set(other.expected)):
                yield from self._shared_out("expected", [*other.expected], likeness, other)
            if other.grade >= chapter.grade:
                yield from self._shared_out("expected", [n for n in needs if n not in taught], likeness, other)

    def _shared_out(self, kind: TagKind, notions: list[str], weight: float, voter: Chapter) -> Iterator[_Vote]:
        return (_Vote(kind, notion, weight / len(notions) ** self._weights.spread, voter) for notion in notions)

    def _votes_by_name(self, chapter: Chapter) -> Iterator[_Vote]:
        earlier, taught = self._taught_by(chapter.grade - 1), self._taught_by(None)
        heading = words_of(chapter.title).keys()
        for notion, title in self._titles.items():
            stems = words_of(title).keys()
            if stems and stems <= heading:
                yield _Vote("expected", notion, self._weights.named_in_title)
            elif self._wording.mentions(chapter.id, stems) and (notion in earlier or notion not in taught):
                yield _Vote("prerequisites" if notion in earlier else "expected", notion, self._weights.named)

    def _taught_by(self, grade: int | None) -> set[str]:
        """The notions that are taught in that grade or before it, or in any."""
        chapters = self._graph.chapters.values()
        return {notion for each in chapters if grade is None or each.grade <= grade for notion in each.expected}

    def _reason(self, chapter: Chapter, votes: list[_Vote]) -> str:
        strongest = max(votes, key=lambda vote: vote.weight)
        other = strongest.voter
        if not other:
            return _("This chapter’s own text uses the main words of its name.")
        if strongest.notion in other.expected:
            said = _("“{chapter}” (grade {grade}) teaches it, and {likeness}.")
        else:
            said = _("“{chapter}” (grade {grade}) needs it, and {likeness}.")
        reason = said.format(chapter=other.title, grade=other.grade, likeness=self._what_is_alike(chapter, other))
        others = len({vote.voter.id for vote in votes if vote.voter}) - 1
        if not others:
            return reason
        more = ngettext(
            "{count} more similar chapter has it too.", "{count} more similar chapters have it too.", others
        )
        return f"{reason} {more.format(count=others)}"

    def _what_is_alike(self, chapter: Chapter, other: Chapter) -> str:
        if shared := chapter.notions & other.notions:
            rarest = min(shared, key=lambda notion: (-self._graph.weights[notion], notion))
            return _("shares the notion “{notion}” with this chapter").format(notion=self._titles.get(rarest, rarest))
        words = self._wording.shared_words(chapter.id, other.id)[:_WORDS_NAMED]
        return _("its text is like this chapter’s ({words})").format(words=", ".join(words))
