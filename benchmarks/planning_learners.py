"""The simulated learners who judge study plans. benchmarks/planning.py states their rules in words."""

import random
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from publisher import write_contents

from irt.parameters import Models
from notions.course.content import Chapter, Course, Notion
from notions.course.outline import Outline
from notions.course.question import Choice, Difficulty, Question
from notions.course.release import Part, Release, digest_of
from notions.formats.release_writer import write_release

RIGHT_IF_KNOWN: dict[Difficulty, float] = {"easy": 0.95, "medium": 0.9, "hard": 0.85}
RIGHT_IF_UNKNOWN: dict[Difficulty, float] = {"easy": 0.35, "medium": 0.25, "hard": 0.2}
LEARNING = 0.2  # the chance that one question and its feedback teach the chapter
KEPT_PER_GAP = 0.1  # of that chance, for each direct prerequisite that is not known
FORGETTING = 0.01  # a night, until the chapter is practised again on a later day
FEWEST_QUESTIONS = 24
QUESTIONS_PER_NOTION = 4
SHORTEST_WAY = 8

CHOICES = (Choice("right", correct=True), Choice("wrong"), Choice("worse"), Choice("worst"))


class Curriculum:
    """What truly depends on what, worked out here so that no planner is judged by its own reading of the map."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self.chapters = {chapter.id: chapter for chapter in sorted(chapters, key=lambda chapter: chapter.grade)}
        self.needs = {
            id: [t.id for t in self.chapters.values() if t.id != id and set(t.expected) & set(chapter.prerequisites)]
            for id, chapter in self.chapters.items()
        }
        below = {id: set(_needs_first([id], self.needs)) for id in self.chapters}
        self.gates = {id: [need for need in needs if id not in below[need]] for id, needs in self.needs.items()}
        self.order = _needs_first(self.chapters, self.gates)
        self.ways = {id: [each for each in self.order if each in below[id] and each != id] for id in self.chapters}
        self.goals = [id for id in self.chapters if len(self.ways[id]) >= SHORTEST_WAY]

    def known_part(self, among: Sequence[str], share: float, rng: random.Random, *, coherent: bool) -> set[str]:
        """That share of `among`. If coherent, each is drawn from those whose prerequisites there are known already."""
        known: set[str] = set()
        for _ in range(round(share * len(among))):
            left = [id for id in among if id not in known]
            known.add(rng.choice([id for id in left if not coherent or set(self.gates[id]).isdisjoint(left)]))
        return known

    @cached_property
    def release(self) -> Release:
        """As first published: the engine has the authors' labels and no fitted model."""
        chapters = tuple(self.chapters.values())
        notions = tuple(Notion(id, id) for id in sorted({id for chapter in chapters for id in chapter.notions}))
        questions = tuple(question for chapter in chapters for question in _questions(chapter))
        return published(Course("Simulated", notions=notions, chapters=chapters, questions=questions))


def published(course: Course, models: Models | None = None) -> Release:
    parts: dict[str, bytes] = {}

    def save(data: bytes) -> Part:
        parts[digest_of(data)] = data
        return Part(digest_of(data), len(data))

    manifest = write_release("simulated", 1, write_contents(course, save), Outline.of(course), models, save)
    return Release(manifest.digest, parts.__getitem__)


def _needs_first(ids: Iterable[str], needs: Mapping[str, list[str]]) -> list[str]:
    """`ids` in their order, with whatever each needs pulled in ahead of it."""
    seen, order = set[str](), list[str]()

    def visit(id: str) -> None:
        if id not in seen:
            seen.add(id)
            for need in needs[id]:
                visit(need)
            order.append(id)

    for id in ids:
        visit(id)
    return order


def _questions(chapter: Chapter) -> list[Question]:
    rng, notions = random.Random(chapter.id), chapter.expected
    return [
        Question(
            id=f"{chapter.id}-{number}",
            chapter=chapter.id,
            kind="single",
            text="Which?",
            choices=CHOICES,
            difficulty=rng.choice(list(RIGHT_IF_KNOWN)),
            notions=(notions[number % len(notions)],),
        )
        for number in range(max(FEWEST_QUESTIONS, QUESTIONS_PER_NOTION * len(notions)))
    ]


class Mind:
    """What one learner truly knows. Luck is drawn by chapter, so every method meets the same luck in the same place."""

    def __init__(self, name: str, gates: Mapping[str, list[str]], known: Iterable[str]) -> None:
        self.known = set(known)
        self._name = name
        self._gates = gates
        self._fragile: dict[str, int] = {}  # the day on which each was learned
        self._luck: dict[tuple[str, str], random.Random] = {}

    def answers(self, question: Question) -> bool:
        chances = RIGHT_IF_KNOWN if question.chapter in self.known else RIGHT_IF_UNKNOWN
        return self._happens("answer", question.chapter, chances[question.difficulty])

    def practise(self, chapter: str, day: int) -> None:
        if chapter in self.known:
            if self._fragile.get(chapter, day) < day:
                del self._fragile[chapter]
            return
        gaps = sum(need not in self.known for need in self._gates[chapter])
        if self._happens("learn", chapter, LEARNING * KEPT_PER_GAP**gaps):
            self.known.add(chapter)
            self._fragile[chapter] = day

    def sleep(self) -> None:
        for chapter in list(self._fragile):
            if self._happens("forget", chapter, FORGETTING):
                self.known.remove(chapter)
                del self._fragile[chapter]

    def _happens(self, what: str, chapter: str, chance: float) -> bool:
        if (what, chapter) not in self._luck:
            self._luck[what, chapter] = random.Random(f"{self._name}/{what}/{chapter}")
        return self._luck[what, chapter].random() < chance
