"""How often the before-and-after page is right, for simulated classes that take their tests through the engine.

The release has only the authors' labels. The students' true curves stray from them, as on a school's first day.
"""

import os
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from publisher import SAMPLE_COURSE, Publisher
from report import Figure, Options, at_least, at_most, run

from irt.tracer import DAY
from notions.course.release import Release
from notions.formats.folder.reader import read_course
from notions.learner.assignment import Assignment, Kind
from notions.learner.records import Answer, Record
from notions.learner.state import Learner
from notions.quiz.choosing_in_tests import pools_of
from server.run.demo.students import SimulatedStudent
from server.run.startup import set_up_django

STUDENTS, CHAPTERS, START = 30, 2, 1.7e9


class _Student(SimulatedStudent):
    """Learns from lessons alone, so that the truth stands still during a test."""

    def _skill(self, notion: str) -> float:
        self._practice.clear()
        return super()._skill(notion)

    def known(self, places: Sequence[int]) -> list[float]:
        floors = [self._outline.listings[place].guessing_floor for place in places]
        return [(self._chance(place) - floor) / (1 - floor) for place, floor in zip(places, floors, strict=True)]


def _one_class(release: Release, seed: str, lesson: float) -> tuple[list[bool], bool, bool, float]:
    """Whether each notion's range held, whether the overall one did, whether anything was “Up”, and the truth."""
    from server.insights.outcomes.gain import compare
    from server.insights.outcomes.sittings import GradedAnswer

    def replies(records: list[Record]) -> list[GradedAnswer]:
        return [GradedAnswer(each.time, each.item, each.correct, False) for each in records if isinstance(each, Answer)]

    rng, outline = random.Random(seed), release.outline
    grade = rng.choice(outline.chapters).grade
    chapters = tuple(rng.sample([each.id for each in outline.chapters if each.grade == grade], CHAPTERS))
    places = np.concatenate(pools_of(outline, chapters)).tolist()
    gains = {notion.id: lesson * rng.uniform(0, 2) for notion in outline.notions}
    pre = Assignment(id=f"{seed} pre", course="maths", kind=Kind.TEST, title="", chapters=chapters, opens=0)
    post, before, after, changes = replace(pre, id=f"{seed} post", follows=pre.id), {}, {}, []
    for number in range(STUDENTS):
        student, learner = _Student(f"{seed} {number}", grade, outline), Learner.new(release, grade)
        first, knew = student.take(pre, learner, START), student.known(places)
        for notion, gain in gains.items():
            student.learn(notion, gain * rng.uniform(0, 2))
        second = student.take(post, learner.after(first), START + 14 * DAY)
        before[number], after[number] = replies(first), replies(second)
        changes.append(np.subtract(student.known(places), knew))
    truth, found = np.mean(changes, axis=0), compare(before, after, chapters, release, grade)
    assert found.overall
    overall = found.overall.gain
    assert overall
    notions = {each.notion: each.gain for each in found.notions if each.gain}
    held = [
        gain.low <= truth[[notion in outline.listings[place].notions for place in places]].mean() <= gain.high
        for notion, gain in notions.items()
    ]
    told = any(gain.clear and gain.change > 0 for gain in (overall, *notions.values()))
    return held, overall.low <= truth.mean() <= overall.high, told, float(truth.mean())


def measure(options: Options) -> Iterator[Figure]:
    release, classes = Publisher(read_course(SAMPLE_COURSE), "maths").release(), 40 if options.quick else 200
    for name, lesson in (("learned nothing", 0.0), ("were taught", 0.8)):
        held, overall, told, truth = zip(
            *(_one_class(release, f"{name} {n}", lesson) for n in range(classes)), strict=True
        )
        name = f"{classes} classes that {name} ({100 * np.mean(truth):+.0f} points)"
        yield at_least(f"{name}: notions' ranges that hold", np.concatenate(held).mean(), 0.9)
        yield at_least(f"{name}: overall ranges that hold", np.mean(overall), 0.9)
        words, share = f"{name}: told of any gain", float(np.mean(told))
        yield Figure(words, share) if lesson else at_most(words, share, 0.05)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="cinq-gain-") as home:
        os.environ["CINQ_HOME"] = home
        set_up_django()
        run(__doc__, measure)
