"""How many hidden links the tag suggestions find again, in the Common Core map and among simulated students.

The map's chapters are shuffled with seed 0. The first third choose the weights (`--tune`); the others are reported.
A trial hides tags of one chapter, rebuilds everything from what is left, and ranks notions for that chapter. A notion
that no tag names any more is not in the course, so it counts as missed. The text is the title alone: ids are not read.
The figure is the share of hidden tags among the first five of their kind, with a 95% interval from resampling chapters.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from dependent_students import dependent_answers
from report import Figure, Options, note, run

from notions.authoring.tag_suggestions import SHOWN, Suggester, TagKind, Weights
from notions.authoring.text_similarity import TextIndex
from notions.course.content import QUIZ_LENGTH, Chapter, Course
from notions.course.outline import Outline
from notions.formats.folder.chapter_table import read_chapters
from notions.formats.folder.reader import read_course
from server.insights.prerequisites.answer_links import answer_links

MAP = "ccss_chapters_6_12.csv"
SAMPLE_COURSE = Path(__file__).parents[1] / "server/run/demo/course"
EFFECTS = (0.0, 0.0), (0.3, 0.0), (0.6, 0.0), (0.0, 0.7)  # dependence on prerequisites, and spread of gifts for areas
FIRST_SEED = 10  # the search of answers was designed on other seeds
TRIALS: dict[str, tuple[TagKind, bool]] = {  # the kind hidden, and whether every tag of the chapter goes at once
    "one prerequisite hidden": ("prerequisites", False),
    "untagged chapter, prerequisites": ("prerequisites", True),
    "one expected notion hidden": ("expected", False),
}
Ranker = Callable[[Sequence[Chapter], Chapter, TagKind], list[str]]


def split(chapters: Sequence[Chapter]) -> tuple[list[Chapter], list[Chapter]]:
    """The chapters to tune on, and those to report."""
    shuffled = random.Random(0).sample(list(chapters), len(chapters))
    return shuffled[: len(chapters) // 3], shuffled[len(chapters) // 3 :]


def hidings(chapter: Chapter, kind: TagKind, whole: bool) -> Iterator[tuple[Chapter, set[str]]]:
    """The chapter as a ranker sees it, with the notions to find."""
    tags = getattr(chapter, kind)
    if whole:
        yield replace(chapter, prerequisites=(), expected=()), set(tags)
        return
    for hidden in tags:
        needs, teaches = (tuple(n for n in each if n != hidden) for each in (chapter.prerequisites, chapter.expected))
        yield replace(chapter, prerequisites=needs, expected=teaches), {hidden}


def recovered(rank: Ranker, chapters: Sequence[Chapter], tried: Sequence[Chapter], trial: str) -> list[tuple[int, int]]:
    """For each chapter tried, how many hidden tags were found, and how many were hidden."""
    kind, whole = TRIALS[trial]
    counts = []
    for chapter in tried:
        found = 0
        for seen, hidden in hidings(chapter, kind, whole):
            left = [seen if each.id == chapter.id else each for each in chapters]
            found += len(hidden.intersection(rank(left, seen, kind)[:SHOWN]))
        counts.append((found, len(getattr(chapter, kind))))
    return counts


def suggested(
    wording: TextIndex, weights: Weights, left: Sequence[Chapter], chapter: Chapter, kind: TagKind
) -> list[str]:
    found = Suggester(Course("", chapters=tuple(left)), wording, weights).suggest(chapter)
    return [each.notion for each in found if each.kind == kind]


def at_random(left: Sequence[Chapter], chapter: Chapter, kind: TagKind) -> list[str]:
    notions = sorted({notion for each in left for notion in each.notions} - chapter.notions)
    return random.Random(repr(chapter)).sample(notions, len(notions))


def most_used(left: Sequence[Chapter], chapter: Chapter, kind: TagKind, within: int = 99) -> list[str]:
    uses = Counter(n for each in left if abs(each.grade - chapter.grade) <= within for n in getattr(each, kind))
    return sorted(at_random(left, chapter, kind), key=lambda notion: -uses[notion])


def just_taught(left: Sequence[Chapter], chapter: Chapter, kind: TagKind) -> list[str]:
    before = left[: left.index(chapter)]
    return list(dict.fromkeys(n for each in reversed(before) for n in each.expected if n not in chapter.notions))


def next_door(left: Sequence[Chapter], chapter: Chapter, kind: TagKind) -> list[str]:
    """The tags of the chapters nearest in the course's order."""
    here = left.index(chapter)
    nearest = sorted(range(len(left)), key=lambda place: abs(place - here))
    return list(dict.fromkeys(n for place in nearest for n in getattr(left[place], kind) if n not in chapter.notions))


def untaught(left: Sequence[Chapter], chapter: Chapter, kind: TagKind) -> list[str]:
    """What the nearest chapters need and no chapter teaches."""
    taught = {notion for each in left for notion in each.expected}
    return [notion for notion in next_door(left, chapter, "prerequisites") if notion not in taught]


def best_possible(left: Sequence[Chapter], chapter: Chapter, kind: TagKind, whole: dict[str, Chapter]) -> list[str]:
    return [notion for notion in at_random(left, chapter, kind) if notion in getattr(whole[chapter.id], kind)]


def share(counts: Sequence[tuple[int, int]]) -> float:
    return sum(found for found, _ in counts) / sum(hidden for _, hidden in counts)


def map_figures(chapters: Sequence[Chapter]) -> Iterator[Figure]:
    wording, (_, reported) = TextIndex({each.id: each.title for each in chapters}), split(chapters)
    rankers: dict[str, Ranker] = {
        "suggestions": partial(suggested, wording, Weights()),
        "suggestions from wording alone": partial(suggested, wording, Weights(tags=0)),
        "most used within a grade": partial(most_used, within=1),
        "most used": most_used,
        "tags of the nearest chapters": next_door,
        "needed nearby and taught nowhere": untaught,
        "taught just before": just_taught,
        "at random": at_random,
        "best possible": partial(best_possible, whole={each.id: each for each in chapters}),
    }
    for trial, (name, rank) in product(TRIALS, rankers.items()):
        counts = recovered(rank, chapters, reported, trial)
        yield Figure(f"{trial}: {name}", share(counts))
        if name == "suggestions":
            rng = random.Random(0)
            low, high = np.quantile([share(rng.choices(counts, k=len(counts))) for _ in range(2000)], [0.025, 0.975])
            yield Figure(f"{trial}: {name}, 95% interval from", float(low))
            yield Figure(f"{trial}: {name}, 95% interval to", float(high))
            yield Figure(f"{trial}: tags hidden", sum(hidden for _, hidden in counts))


def tune(chapters: Sequence[Chapter]) -> Weights:
    """The best mean of the two trials that hide prerequisites."""
    wording, (tuning, _) = TextIndex({each.id: each.title for each in chapters}), split(chapters)

    def merit(weights: Weights) -> float:
        rank = partial(suggested, wording, weights)
        return sum(share(recovered(rank, chapters, tuning, trial)) for trial in list(TRIALS)[:2])

    grid = product((10, 20), (0.5, 1.0, 2.0), (0.5, 1.0, 2.0), (0.7, 1.0), (0.0, 0.5))
    return max((Weights(*each) for each in grid), key=merit)


def with_one_hidden(course: Course, seed: int) -> tuple[Course, set[tuple[str, str]]]:
    """Hides one prerequisite of each chapter that has one which it does not also teach."""
    rng = random.Random(seed)
    choices = {each.id: sorted(set(each.prerequisites) - set(each.expected)) for each in course.chapters}
    hidden = {(chapter, rng.choice(notions)) for chapter, notions in choices.items() if notions}
    left = [
        replace(c, prerequisites=tuple(n for n in c.prerequisites if (c.id, n) not in hidden)) for c in course.chapters
    ]
    return replace(course, chapters=tuple(left)), hidden


def answer_figures(course: Course, students: int, dependence: float, areas: float, schools: int) -> Iterator[Figure]:
    made = right = hidden_count = 0
    for seed in range(FIRST_SEED, FIRST_SEED + schools):
        left, hidden = with_one_hidden(course, seed)
        answers = dependent_answers(Outline.of(course), students, 2 * QUIZ_LENGTH, dependence, seed, areas)
        found = {(link.chapter, link.notion) for link in answer_links(Outline.of(left), answers)}
        made, right, hidden_count = made + len(found), right + len(found & hidden), hidden_count + len(hidden)
    name = f"{students} simulated students, dependence {dependence:g}, areas {areas:g}"
    yield Figure(f"{name}: suggestions for the course", made / schools)
    if dependence:
        yield Figure(f"{name}: hidden links found", right / hidden_count)
        yield Figure(f"{name}: suggestions that are right", right / made if made else None)


def measure(options: Options) -> Iterator[Figure]:
    if path := options.find(MAP):
        yield from map_figures(read_chapters(path))
    sample = read_course(SAMPLE_COURSE)
    for students, effects in product((150, 600) if options.quick else (150, 600, 2400), EFFECTS):
        yield from answer_figures(sample, students, *effects, schools=2 if options.quick else 5)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--tune"]:
        note(str(tune(read_chapters(Path(sys.argv[2])))))
    else:
        run(__doc__, measure)
