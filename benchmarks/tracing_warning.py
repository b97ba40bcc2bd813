"""The early warning's estimator on two real courses' final results, beside mean-score-so-far.

The protocol, fixed before anything was measured.

Both sets
* The estimator is the product's: the phone's tracer is fitted on training students' answers, never on results. It
  takes in a student's early answers, and gives the level that it expects on the course's later questions.
* Each predictor warns at or under the threshold that gives the best F1 for failing, among training students.
* No demographic column is read. A student with no early work gets no forecast, and is counted apart.
* Intervals are 95%, and resample students.

OULAD
* A fifth of the students is held out, by the product's hash of their id. The tracer is fitted on at most 6,000 others.
* Early: the first third of a presentation's assessments by due date, without any that is due after a third of its
  days, and at least one. The forecast is made a week after the last is due, from what was handed in by then.
* Not submitted by then, or not marked, is a mark of 0. The mean of submitted marks alone is a second baseline.
* A tracer takes right or wrong, so a mark is four answers: whether it reaches 40, 55, 70 and 85. Exams are left out.
* Failing is Fail against Pass or Distinction, with the withdrawn left out. A second table counts them as failing. It
  flatters every predictor, since the files do not date a withdrawal and some had already left.

forget_se
* Five folds of students, so that each is held out once. The students and answers are those of exam.py.
* Early: answers given before the first third of the weekly quizzes was over, which is when the next one opened.
* Failing is under half marks in the exam.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from exam import Row, before_last_quiz, read_rows, single_marks
from intervals import auc_figure, auc_gain, with_interval
from report import Figure, Options, note, run
from sklearn.metrics import precision_recall_curve

from irt.arrays import Bools, Floats, Ints
from irt.bank import Bank, numbered
from irt.fitting.analysis.forecast import LevelQuery, expected_levels
from irt.fitting.answers import Answers
from irt.fitting.split import held_out
from irt.fitting.tracer.item_layer import blind_guess
from irt.fitting.tracer.stack import fit_stack
from irt.tracer import DAY, Tracer

_BANDS = (40, 55, 70, 85)
_GRACE = 7  # days
_MOST_FITTED = 6000
_FOLDS = 5
_OURS, _MEAN = "expected level", "mean score so far"

Answered = tuple[int, bool, float]  # item, right, time


@dataclass(frozen=True)
class Case:
    """One student in one course."""

    student: str
    early: list[Answered]
    whole: list[Answered]  # read only if they are a training student
    later: Ints  # the items that they are forecast on
    time: float  # of the forecast
    means: dict[str, float]
    result: str


def figures(options: Options) -> Iterator[Figure]:
    if answers := options.find("forget_se.csv.gz"):
        yield from _forget_se(answers, answers.with_name("forget_se.outcomes.csv.gz"))
    if results := options.find("oulad.results.csv.gz"):
        yield from _oulad(results.parent, _MOST_FITTED // (10 if options.quick else 1))


def _oulad(folder: Path, most_fitted: int) -> Iterator[Figure]:
    bank, everyone = _oulad_cases(folder)
    cases = [case for case in everyone if case.early]
    for result in "Fail", "Withdrawn", "Pass", "Distinction":
        idle = sum(case.result == result for case in everyone if not case.early)
        yield Figure(f"oulad: no early work, so no forecast: {result}", idle)
    test, results = held_out(case.student for case in cases), np.array([case.result for case in cases])
    fitted = np.random.default_rng(0).permutation(np.flatnonzero(~test))[:most_fitted]
    scores = _scores(bank, [cases[place] for place in fitted], cases)
    students, failed = np.array([int(case.student) for case in cases]), np.isin(results, ("Fail", "Withdrawn"))
    for name, counted in ("withdrawn left out", results != "Withdrawn"), ("withdrawn fail", results != ""):
        training, judged = counted & ~test, counted & test
        lines = {each: _threshold(own[training], failed[training]) for each, own in scores.items()}
        judged_scores = {each: own[judged] for each, own in scores.items()}
        warned = {each: own <= lines[each] for each, own in judged_scores.items()}
        yield from _table(f"oulad, {name}", students[judged], failed[judged], judged_scores, warned)


def _oulad_cases(folder: Path) -> tuple[Bank, list[Case]]:
    assessments = read_rows(folder / "oulad.assessments.csv.gz")
    bank = Bank(
        tuple(f"{row['id_assessment']}:{band}" for row in assessments for band in _BANDS),
        tuple((f"{row['code_module']} {row['assessment_type']}",) for row in assessments for _ in _BANDS),
    )
    courses = defaultdict(list)
    for row in sorted(assessments, key=lambda row: float(row["date"] or "inf")):
        courses[row["code_module"], row["code_presentation"]].append(row)
    marks = {
        (row["id_student"], row["id_assessment"]): (float(row["date_submitted"]), float(row["score"]))
        for row in read_rows(folder / "oulad.studentAssessment.csv.gz")
        if row["score"]
    }
    results = read_rows(folder / "oulad.results.csv.gz")
    return bank, [
        _oulad_case(row, courses[row["code_module"], row["code_presentation"]], marks, bank) for row in results
    ]


def _oulad_case(result: Row, course: list[Row], marks: dict[tuple[str, str], tuple[float, float]], bank: Bank) -> Case:
    student, days = result["id_student"], max(float(row["date"] or 0) for row in course)
    work = [(row["id_assessment"], float(row["date"])) for row in course if row["assessment_type"] != "Exam"]
    count = max(1, sum(due <= days / 3 for _, due in work[: len(course) // 3]))
    cut = work[count - 1][1] + _GRACE

    def handed_in(by: float) -> dict[str, float]:
        return {id: marks[student, id][1] for id, _ in work if (student, id) in marks and marks[student, id][0] <= by}

    def answers(some: list[tuple[str, float]], scores: dict[str, float]) -> list[Answered]:
        return [(bank.index[f"{id}:{b}"], scores.get(id, 0) >= b, due * DAY) for id, due in some for b in _BANDS]

    so_far, whole = handed_in(cut), answers(work, handed_in(np.inf))
    submitted = [so_far[id] for id, _ in work[:count] if id in so_far]
    means = {_MEAN: sum(submitted) / count, "mean of submitted marks": sum(submitted) / max(len(submitted), 1)}
    later = np.array([item for item, *_ in whole[count * len(_BANDS) :]])
    early = answers(work[:count], so_far) if submitted else []
    return Case(student, early, whole, later, cut * DAY, means, result["final_result"])


def _forget_se(answers: Path, outcomes: Path) -> Iterator[Figure]:
    bank, everyone = _forget_se_cases(answers, outcomes)
    cases = [case for case in everyone if case.early]
    yield Figure("forget_se: no early work, so no forecast", len(everyone) - len(cases))
    failed = np.array([case.result == "Fail" for case in cases])
    fold = np.random.default_rng(0).permutation(len(cases)) % _FOLDS
    scores = {name: np.empty(len(cases)) for name in (_OURS, _MEAN)}
    warned = {name: np.empty(len(cases), bool) for name in scores}
    for test in (fold == each for each in range(_FOLDS)):
        for name, own in _scores(bank, [cases[place] for place in np.flatnonzero(~test)], cases).items():
            scores[name][test], warned[name][test] = own[test], own[test] <= _threshold(own[~test], failed[~test])
    yield from _table("forget_se", np.arange(len(cases)), failed, scores, warned)


def _forget_se_cases(answers: Path, outcomes: Path) -> tuple[Bank, list[Case]]:
    every = sorted(read_rows(answers), key=lambda row: float(row["timestamp"]))
    opened = sorted({int(row["item"]) // 1000: float(row["timestamp"]) for row in reversed(every)}.values())
    cut, (rows, _) = opened[len(opened) // 3], before_last_quiz(every)
    skills = {row["item"]: (row["skill"],) for row in rows}
    places, logs = numbered(skills), defaultdict(list)
    for row in rows:
        logs[row["student"]].append((places[row["item"]], row["correct"] == "1", float(row["timestamp"])))
    asked = {places[row["item"]] for row in rows if float(row["timestamp"]) < cut}
    later, cases = np.array(sorted(set(places.values()) - asked)), []
    for row in single_marks(outcomes):
        whole = logs[row["student"]]
        early = [each for each in whole if each[2] < cut]
        mean = sum(right for _, right, _ in early) / max(len(early), 1)
        result = "Fail" if float(row["OverallScorePercentage"]) < 0.5 else "Pass"
        cases.append(Case(row["student"], early, whole, later, cut, {_MEAN: mean}, result))
    return Bank(tuple(skills), tuple(skills.values())), cases


def _scores(bank: Bank, training: list[Case], cases: list[Case]) -> dict[str, Floats]:
    """By predictor. The lower, the likelier to fail."""
    fitted = _answers([case.whole for case in training])
    note(f"Fitting on {len(fitted):,} answers")
    tracer = Tracer(bank, fit_stack(bank, fitted, blind_guess(bank, fitted), None, 0, lambda _: None))
    asks = [
        LevelQuery(n, len(case.early), case.later, tracer.items.c[case.later], case.time)
        for n, case in enumerate(cases)
    ]
    levels = expected_levels(tracer, _answers([case.early for case in cases]), asks)
    return {_OURS: levels} | {name: np.array([case.means[name] for case in cases]) for name in cases[0].means}


def _answers(logs: list[list[Answered]]) -> Answers:
    item, correct, time = map(np.array, zip(*(each for log in logs for each in log), strict=True))
    learner = np.repeat(np.arange(len(logs)), [len(log) for log in logs])
    return Answers(learner, item, correct, time, np.zeros_like(learner))


def _threshold(scores: Floats, failed: Bools) -> float:
    precision, recall, thresholds = precision_recall_curve(failed, -scores)
    return float(-thresholds[(precision * recall / np.maximum(precision + recall, 1e-9))[:-1].argmax()])


def _table(
    name: str, students: Ints, failed: Bools, scores: dict[str, Floats], warned: dict[str, Bools]
) -> Iterator[Figure]:
    def share(label: str, some: Bools, among: Bools) -> Figure:
        return with_interval(label, students, lambda weights: weights[some & among].sum() / weights[among].sum())

    yield Figure(f"{name}: held out", len(failed))
    yield Figure(f"{name}: share failing", float(failed.mean()))
    for each, own in scores.items():
        yield auc_figure(f"{name}: {each}, AUC", students, failed, -own)
        yield share(f"{name}: {each}, precision", failed, warned[each])
        yield share(f"{name}: {each}, recall", warned[each], failed)
    yield auc_gain(f"{name}: {_OURS} less {_MEAN}, AUC", students, failed, -scores[_OURS], -scores[_MEAN])


if __name__ == "__main__":
    run(__doc__, figures)
