"""How often a simulated student is given the strategy of their true ability: Cinq's default against the paper's quiz.

The default is the real engine, told nothing but answers. Nobody learns, and the tracer has only its 3PL layer.

The course has 150 chapters of 20 questions, in three grades with mean abilities −0.4, 0 and 0.4. A question's a is
lognormal (median 1.2, σ 0.3), its c is Beta(5, 15), and its b is the grade's mean + N(0, 0.5²) for the chapter
+ N(0, 1). The true θ in a chapter is the grade's mean + ρ·g + √(1 − ρ²)·e, with g and e from N(0, 1). ρ is 0.8, as the
engine assumes; 0.6, 0.4 and estimated items are tried too. A history is ten sittings three days apart, in different
chapters. The paper's method is five fixed questions, maximum likelihood clamped at ±4, thirds of the 32 patterns'
range, and no history.

A sitting matches when its strategy is the one that the true θ falls in, so the result depends on where θ is cut. The
paper's cuts lie at about ±1.33, which puts four students in five in continuation and is easier to match.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from publisher import Publisher
from report import Figure, Options, run

from irt.ability import Belief, log_likelihood, ml_ability
from irt.arrays import Bools, Floats, Ints
from irt.fitting.answers import Answers
from irt.fitting.tracer.item_layer import fit_items
from irt.items import Items
from irt.parameters import Models, Parameters
from irt.strategy import Strategy, choose_strategy, patterns, thirds
from irt.tracer import DAY
from notions.advice.result import result_of
from notions.course.content import QUIZ_LENGTH, Chapter, Course, Notion
from notions.course.question import Choice, Question
from notions.course.release import Release
from notions.learner.brief import Brief
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting

SEED = 0
GRADE_MEANS = {7: -0.4, 8: 0.0, 9: 0.4}
CHAPTERS_PER_GRADE = 50
QUESTIONS_PER_CHAPTER = 20
EARLIER_SITTINGS = 10
SCORED_SITTINGS = 10  # of each student, every one straight after the same history
CORRELATION = 0.8  # between general ability and ability in a chapter
WEAKER_CORRELATIONS = (0.6, 0.4)
PILOT_STUDENTS = 3000  # with ten quizzes each: about 50 answers a question

_START, _BETWEEN_SITTINGS = 1.8e9, 3 * DAY
_GRID = np.linspace(-4, 4, 161)  # abilities around the grade's mean
_TERTILE = 0.4307  # of a standard normal
_STEP = {strategy: step for step, strategy in enumerate(Strategy)}
_PATTERNS = patterns(QUIZ_LENGTH)
_CHOICES = (Choice("right", correct=True), Choice("wrong"), Choice("worse"), Choice("worst"))


class School:
    """A simulated course, and the true parameters of its questions."""

    def __init__(self, rng: np.random.Generator) -> None:
        grades = np.repeat(list(GRADE_MEANS), CHAPTERS_PER_GRADE).tolist()
        self.chapters = tuple(Chapter(f"c{n}", f"Chapter {n}", grade, (), (f"n{n}",)) for n, grade in enumerate(grades))
        self.grades = np.array(grades)
        self.means = np.array([GRADE_MEANS[grade] for grade in grades])
        shape = (len(grades), QUESTIONS_PER_CHAPTER)
        self.places = np.arange(np.prod(shape)).reshape(shape)
        self.fixed_quizzes = self.places[:, :QUIZ_LENGTH]
        above_grade = rng.normal(0, 0.5, (len(grades), 1)) + rng.normal(0, 1, shape)
        a, b, c = rng.lognormal(np.log(1.2), 0.3, shape), self.means[:, None] + above_grade, rng.beta(5, 15, shape)
        self.items = Items(a.ravel(), b.ravel(), c.ravel())
        course = self._course(labels=np.digitize(above_grade + rng.normal(0, 1, shape), [-0.6, 0.6]))
        self._publisher = Publisher(course)
        self.outline = self._publisher.outline

    def true_parameters(self) -> Parameters:
        return Parameters(grade_means=GRADE_MEANS).with_items(self.outline.bank, self.items, [1] * len(self.items))

    def estimated_parameters(self, rng: np.random.Generator) -> Parameters:
        """Calibrated as a refit would, on other students, who met questions at random."""
        item, ability, grade = [], [], []
        for student in range(PILOT_STUDENTS):
            chapters, abilities = self.student(student, EARLIER_SITTINGS, CORRELATION, rng)
            item.append(rng.permuted(self.places[chapters], axis=1)[:, :QUIZ_LENGTH].ravel())
            ability.append(abilities.repeat(QUIZ_LENGTH))
            grade.append(self.grades[chapters].repeat(QUIZ_LENGTH))
        asked = np.concatenate(item)
        correct = rng.random(len(asked)) < self.items[asked].chance(np.concatenate(ability))
        learner = np.arange(PILOT_STUDENTS).repeat(EARLIER_SITTINGS * QUIZ_LENGTH)
        answers = Answers(learner, asked, correct, np.zeros(len(asked)), np.concatenate(grade))
        return fit_items(self.outline.bank, answers, self.outline.parameters(), None)

    def student(self, number: int, sittings: int, correlation: float, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """Different chapters of one grade, and the student's true ability in each."""
        grade = list(GRADE_MEANS)[number % len(GRADE_MEANS)]
        chapters = rng.choice(np.flatnonzero(self.grades == grade), sittings, replace=False)
        general, specific = rng.normal(), rng.normal(size=sittings)
        return chapters, GRADE_MEANS[grade] + correlation * general + np.sqrt(1 - correlation**2) * specific

    def publish(self, parameters: Parameters) -> "Methods":
        release = self._publisher.release(Models(parameters))
        grade_means = Belief.newcomer([[parameters.grade_mean(chapter.grade)] for chapter in self.chapters])
        return Methods(release, ml_ability(release.tracer.items[self.fixed_quizzes[:, None]], _PATTERNS, grade_means))

    def _course(self, labels: Ints) -> Course:
        questions = tuple(
            Question(
                id=f"{chapter.id}-{n}",
                chapter=chapter.id,
                kind="single",
                text="Which?",
                choices=_CHOICES,
                difficulty=("easy", "medium", "hard")[label],
            )
            for chapter, row in zip(self.chapters, labels, strict=True)
            for n, label in enumerate(row)
        )
        notions = tuple(Notion(chapter.expected[0], chapter.title) for chapter in self.chapters)
        return Course("Simulated", notions=notions, chapters=self.chapters, questions=questions)


@dataclass(frozen=True, eq=False)
class Methods:
    """Both methods, on one set of item parameters.

    The paper's is the same five questions for all, maximum likelihood, no history and no guard rules.
    """

    release: Release
    paper_abilities: Floats  # (chapter, pattern)

    @property
    def default_cuts(self) -> Floats:
        return np.array([self.release.tuning.cut_points[chapter.id] for chapter in self.release.outline.chapters])

    @property
    def paper_cuts(self) -> Floats:
        return np.array([thirds(abilities) for abilities in self.paper_abilities])


@dataclass(frozen=True, eq=False)
class Trial:
    """Scored sittings. Every array starts with the axes (student, sitting), and `cuts` are (chapter, 2)."""

    methods: Methods
    chapter: Ints
    ability: Floats  # the true one
    results: NDArray[Any]  # of `Result`
    pattern_chances: Floats  # on the fixed quiz: summing over patterns leaves none of the noise of drawing one
    posteriors: Floats  # over `_GRID`, from the same answers, by the very rules that simulate the students

    def best_possible(self, truth: Ints, cuts: Floats, grade_means: Floats) -> Floats:
        """Bayes's rule gives the likeliest strategy. No rule that sees these answers can expect more matches."""
        step = steps(grade_means[self.chapter, None] + _GRID, cuts[self.chapter, None])
        chances = [(self.posteriors * (step == each)).sum(axis=-1) for each in _STEP.values()]
        return percentages(np.argmax(chances, axis=0) == truth)

    def truth(self, cuts: Floats) -> Ints:
        return steps(self.ability, cuts[self.chapter])

    def default(self, truth: Ints, steps_off: int = 0, cuts: Floats | None = None) -> Floats:
        """For each student, the percentage of sittings that far from `truth`. `cuts` replace the method's own."""
        given = [
            result.strategy
            if cuts is None
            else choose_strategy(result.ability, cuts[chapter], result.right, result.asked)
            for result, chapter in zip(self.results.flat, self.chapter.flat, strict=True)
        ]
        given_steps = np.reshape([_STEP[strategy] for strategy in given], truth.shape)
        return percentages(abs(given_steps - truth) == steps_off)

    def paper(self, truth: Ints, steps_off: int = 0, cuts: Floats | None = None) -> Floats:
        cuts = self.methods.paper_cuts if cuts is None else cuts
        given_steps = steps(self.methods.paper_abilities, cuts[:, None])[self.chapter]
        that_far = abs(given_steps - truth[..., None]) == steps_off
        return percentages((self.pattern_chances * that_far).sum(axis=2))


def percentages(sittings: Floats | Bools) -> Floats:
    """(student, sitting) in, (student,) out."""
    shares: Floats = sittings.mean(axis=1)
    return 100 * shares


def steps(abilities: Floats, cuts: Floats) -> Ints:
    """0 for revision to 2 for deepening."""
    passed: Ints = (abilities[..., None] > cuts).sum(axis=-1)
    return passed


def sit(
    school: School, learner: Learner, chapter: int, ability: float, now: float, rng: np.random.Generator
) -> Sitting:
    sitting = Sitting.start(rng.bytes(16).hex(), learner, Brief.of_chapter(school.chapters[chapter].id), now)
    while not sitting.finished:
        place = sitting.next_pick().place
        correct = rng.random() < school.items[place : place + 1].chance(ability)[0]
        response, id = (_CHOICES[0 if correct else 1].id,), f"{sitting.id}-{len(sitting.answers)}"
        question = sitting.release.question(place)
        sitting = sitting.after(sitting.answer(question, response, id, sitting.last_time + 30, 30))
    return sitting


def simulate(school: School, methods: Methods, students: int, earlier: int, correlation: float) -> Trial:
    rng = np.random.default_rng([SEED, 1 + earlier])
    rows = []
    in_chapter = np.exp(-0.5 * (_GRID - correlation * _GRID[:, None]) ** 2 / (1 - correlation**2))  # (general, own)
    for student in range(students):
        # A newcomer has no history to share between sittings, so each sitting is a student of its own.
        chapters, abilities = school.student(student, earlier + (SCORED_SITTINGS if earlier else 1), correlation, rng)
        learner = Learner.new(methods.release, school.chapters[chapters[0]].grade)
        general = np.exp(-0.5 * _GRID**2)
        for n, (chapter, ability) in enumerate(zip(chapters, abilities, strict=True)):
            sitting = sit(school, learner, chapter, ability, _START + min(n, earlier) * _BETWEEN_SITTINGS, rng)
            correct = np.array([answer.correct for answer in sitting.answers])
            shown = np.exp(log_likelihood(school.items[np.array(sitting.used)], correct, school.means[chapter] + _GRID))
            if n < earlier:
                learner, general = sitting.learner, general * (in_chapter @ shown)
                continue
            fixed = log_likelihood(school.items[school.fixed_quizzes[chapter]], _PATTERNS, np.array([ability]))
            rows.append((chapter, ability, result_of(sitting), np.exp(fixed[:, 0]), general @ in_chapter * shown))
    columns = map(np.array, zip(*rows, strict=True))
    return Trial(methods, *(column.reshape(students, -1, *column.shape[1:]) for column in columns))


def estimate(name: str, by_student: Floats) -> Figure:
    """The mean, with its 95% interval in the name. Students are independent; one student's sittings are not."""
    mean, margin = by_student.mean(), 1.96 * by_student.std(ddof=1) / np.sqrt(len(by_student))
    return Figure(f"strategy, {name} (±{margin:.1f})", round(float(mean), 1))


def matches(who: str, default: Floats, paper: Floats) -> Iterator[Figure]:
    yield estimate(f"{who}: default, % matched", default)
    yield estimate(f"{who}: paper, % matched", paper)
    yield estimate(f"{who}: points gained", default - paper)


def on_own_cuts(who: str, trial: Trial, true: Methods) -> Iterator[Figure]:
    """Each method against the cut points that it would have with the true item parameters."""
    default, paper = trial.truth(true.default_cuts), trial.truth(true.paper_cuts)
    yield from matches(who, trial.default(default), trial.paper(paper))
    yield estimate(f"{who}: default, % two steps off", trial.default(default, 2))
    yield estimate(f"{who}: paper, % two steps off", trial.paper(paper, 2))


def on_common_cuts(trial: Trial, school: School) -> Iterator[Figure]:
    """Wide cut points are easier to match than narrow ones, so these hold both methods to the same."""
    truth = trial.truth(np.add.outer(school.means, [-_TERTILE, _TERTILE]))
    yield from matches("history, judged on tertiles", trial.default(truth), trial.paper(truth))
    for name, cuts in (("default's", trial.methods.default_cuts), ("paper's", trial.methods.paper_cuts)):
        truth = trial.truth(cuts)
        yield estimate(f"history, {name} cuts: always continuation, % matched", percentages(truth == 1))
        yield from matches(f"history, judged on {name} cuts", trial.default(truth), trial.paper(truth))
        yield from matches(
            f"history, both using {name} cuts", trial.default(truth, 0, cuts), trial.paper(truth, 0, cuts)
        )


def figures(options: Options) -> Iterator[Figure]:
    students = 75 if options.quick else 600
    rng = np.random.default_rng(SEED)
    school = School(rng)
    true = school.publish(school.true_parameters())
    yield from on_own_cuts("newcomers", simulate(school, true, 6 * students, 0, CORRELATION), true)
    trial = simulate(school, true, students, EARLIER_SITTINGS, CORRELATION)
    yield from on_own_cuts("history", trial, true)
    best = trial.best_possible(trial.truth(true.default_cuts), true.default_cuts, school.means)
    yield estimate("history: the best possible rule on the default's answers, % matched", best)
    yield from on_common_cuts(trial, school)
    if options.quick:
        return
    for correlation in WEAKER_CORRELATIONS:
        trial = simulate(school, true, students // 4, EARLIER_SITTINGS, correlation)
        yield from on_own_cuts(f"history, correlation {correlation}", trial, true)
    estimated = school.publish(school.estimated_parameters(rng))
    trial = simulate(school, estimated, students // 4, EARLIER_SITTINGS, CORRELATION)
    yield from on_own_cuts("history, estimated items", trial, true)


if __name__ == "__main__":
    run(__doc__, figures)
