"""The forgetting paper's check, on the questions that Cinq picks for simulated students of the sample course."""

from collections.abc import Iterator

import numpy as np
from intervals import with_interval
from publisher import SAMPLE_COURSE, Publisher
from reasonable import THRESHOLD, Margins, margins
from report import Figure, Options

from irt.arrays import Bools, Floats, Ints
from irt.deep import forgetting
from irt.deep.forgetting import ForgettingTracer
from irt.fitting.answers import Answers
from irt.fitting.replay import replay
from irt.fitting.tracer.stack import fit_stack
from irt.tracer import DAY
from notions.course.release import Release
from notions.formats.folder.reader import read_course
from notions.learner.records import Answer
from notions.learner.state import Learner
from server.run.demo.students import SimulatedStudent

QUIZZES = 20
GRADES = range(6, 11)
THRESHOLDS = 0.3, THRESHOLD, 0.7


def term(release: Release, students: range) -> Answers:
    """A quiz every three days, with every question picked by the engine."""
    rows, times = [], [1.8e9 + 3 * DAY * quiz for quiz in range(QUIZZES)]
    for student in students:
        grade = GRADES[student % len(GRADES)]
        records = SimulatedStudent(f"simulated-{student}", grade, release.outline).study(
            Learner.new(release, grade), times
        )
        places = release.outline.bank.index
        rows += [(student, places[r.item], r.correct, r.time, grade) for r in records if isinstance(r, Answer)]
    return Answers(*map(np.array, zip(*rows, strict=True)))


def checked(tracer: ForgettingTracer, answers: Answers, items: Ints) -> Margins:
    """The margins of `items`, each as things stood just before the answer of its row."""
    least, most = np.empty((2, len(answers)))
    for state, rows in replay(tracer, answers):
        found = margins(tracer, state, np.arange(len(rows)), items[rows], answers.time[rows])
        least[rows], most[rows] = found.least, found.most
    return Margins(least, most)


def figures(options: Options) -> Iterator[Figure]:
    count, publisher, rng = (
        50 if options.quick else 300,
        Publisher(read_course(SAMPLE_COURSE)),
        np.random.default_rng(0),
    )
    outline, bank = publisher.outline, publisher.outline.bank
    earlier = term(publisher.release(), range(count))
    refitted = publisher.release(fit_stack(bank, earlier, outline.parameters(), None, 0, lambda _: None))
    tracer = forgetting.load(forgetting.train(bank, earlier, 0, lambda _: None), bank)
    later = term(refitted, range(count, count + count // 2))
    at_random = np.array([rng.choice(outline.pools[outline.listings[item].chapter]) for item in later.item.tolist()])
    picked, drawn = checked(tracer, later, later.item), checked(tracer, later, at_random)

    def share(name: str, values: Floats | Bools) -> Figure:
        return with_interval(f"simulated, {name}", later.learner, lambda weights: np.average(values, weights=weights))

    for threshold in THRESHOLDS:
        ours, theirs = picked.reasonable(threshold), drawn.reasonable(threshold)
        yield share(f"θ {threshold}: Cinq's picks that are reasonable", ours)
        yield share(f"θ {threshold}: random picks that are reasonable", theirs)
        yield share(f"θ {threshold}: Cinq's gain", 1.0 * ours - theirs)
    for name, found in (("Cinq's", picked), ("random", drawn)):
        yield share(f"{name} picks that are too hard", found.too_hard)
        yield share(f"θ {THRESHOLD}: {name} picks that are too easy", found.too_easy())
    verdicts = {"too hard": picked.too_hard, "reasonable": picked.reasonable(), "too easy": picked.too_easy()}
    for verdict, rows in verdicts.items():
        yield Figure(f"simulated, right answers among Cinq's picks found {verdict}", float(later.correct[rows].mean()))
