"""How well mastery predicts a real final exam (forget_se), beside plain percent-correct.

The protocol. The exam's marks are read only for scoring: nothing is fitted to them or chosen by them.

* Answers: the file does not date the exam, so only answers from before the last weekly quiz opened are imported.
* Students: those with one row of marks. The file gives some ids two different rows, and others none.
* Course: a chapter for each skill. The file gives no texts, so every question is medium, with four choices.
* Mastery: what a tutor's heat map holds at that moment, first on the authors' labels and then after one refit, which
  is published only if the server finds it better. A student's figure is the mean of the notions that they have begun.
* Percent-correct: of the same answers, over all and in each notion.
* Scores: the correlation with the exam's total; and, as the exam has one mark for each skill, the AUC for that mark,
  within each notion and then averaged, among students who have begun the notion.
* Intervals: 95%, from 2,000 resamples of students, the same for both measures.
"""

import csv
import gzip
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from loopback import scratch_home
from report import Figure, Options, note, run
from scipy.stats import rankdata

from irt.arrays import Floats
from notions.course.content import Chapter, Course, Notion
from notions.course.question import Choice, Question

_COURSE, _GRADE, _RESAMPLES = "forget-se", 13, 2000

Row = dict[str, str]


class Measure(NamedTuple):
    overall: Floats  # (students,)
    by_notion: Floats  # (students, notions), NaN where not begun

    def of(self, students: np.ndarray) -> "Measure":
        return Measure(self.overall[students], self.by_notion[students])


def measure(options: Options) -> Iterator[Figure]:
    answers, outcomes = options.find("forget_se.csv.gz"), options.find("forget_se.outcomes.csv.gz")
    if not (answers and outcomes):
        return
    rows, cut = before_last_quiz(read_rows(answers))
    skills, answered = sorted({row["skill"] for row in rows}, key=int), {row["student"] for row in rows}
    marks = [row for row in single_marks(outcomes) if row["student"] in answered]
    students = [row["student"] for row in marks]
    exam = Measure(
        np.array([float(row["OverallScorePercentage"]) for row in marks]),
        np.array([[float(row[f"KC{skill}"]) for skill in skills] for row in marks]),
    )
    yield Figure("students", len(students))
    yield Figure("students left out, for having two rows of marks or none", len(answered) - len(students))
    yield Figure("answers from before the last quiz opened", len(rows))
    with scratch_home() as folder:
        masteries = dict(_masteries(folder, rows, students, skills, cut))
    draws = np.random.default_rng(0).integers(
        len(students), size=(_RESAMPLES // (10 if options.quick else 1), len(marks))
    )
    plain = _percent_correct(rows, students, skills)
    for name, score in ("correlation with the exam", _correlation), ("AUC within a notion", _mean_auc):
        baseline = _resampled(score, plain, exam, draws)
        yield from _with_interval(f"{name}: percent-correct", baseline)
        for models, mastery in masteries.items():
            scores = _resampled(score, mastery, exam, draws)
            yield from _with_interval(f"{name}: mastery, {models}", scores)
            yield from _with_interval(f"{name}: its lead, {models}", scores - baseline)


def read_rows(path: Path) -> list[Row]:
    with gzip.open(path, "rt", newline="") as file:
        return list(csv.DictReader(file))


def single_marks(path: Path) -> list[Row]:
    marks = read_rows(path)
    listed = Counter(row["student"] for row in marks)
    return [row for row in marks if listed[row["student"]] == 1]


def before_last_quiz(rows: list[Row]) -> tuple[list[Row], float]:
    """An item's number is its quiz's times 1,000, and then its place in the quiz."""
    last = max(int(row["item"]) // 1000 for row in rows)
    cut = min(float(row["timestamp"]) for row in rows if int(row["item"]) // 1000 == last)
    return [row for row in rows if float(row["timestamp"]) < cut], cut


def _course(rows: list[Row], skills: list[str]) -> Course:
    choices = tuple(Choice(text, correct=text == "A") for text in "ABCD")
    items = {row["item"]: row["skill"] for row in rows}
    return Course(
        "Software engineering",
        notions=tuple(Notion(skill, f"Skill {skill}") for skill in skills),
        chapters=tuple(Chapter(skill, f"Skill {skill}", _GRADE, (), (skill,)) for skill in skills),
        questions=tuple(Question(item, skill, "single", f"Question {item}", choices) for item, skill in items.items()),
    )


def _masteries(
    folder: Path, rows: list[Row], students: list[str], skills: list[str], now: float
) -> Iterator[tuple[str, Measure]]:
    from server.courses.drafts import save_draft
    from server.fitting.refitting import refit
    from server.releases.publishing import publish
    from server.traces.importing import import_answers

    course = save_draft(_COURSE, _course(rows, skills))
    publish(course)
    with (path := folder / "answers.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    import_answers(path, course, now, note)
    yield "before a refit", _mastery(students, len(skills), now)
    outcome = refit(course, 0, note).outcome
    note(f"The refit: {outcome}")
    if outcome == "better":
        publish(course, models=True)
        yield "after a refit", _mastery(students, len(skills), now)


def _mastery(students: list[str], notions: int, now: float) -> Measure:
    from server.accounts.models import User
    from server.courses.drafts import find_course
    from server.insights.reports.cards import write_card
    from server.insights.reports.class_cards import load_cards
    from server.traces.learners import live

    release = live(find_course(_COURSE))
    assert release
    for line in load_cards(User.objects.all(), release, now).behind:
        write_card(line.pk, release, line.grade, now)
    cards = load_cards(User.objects.all(), release, now, "notions")
    levels = np.full((len(cards.students), notions), np.nan)
    levels[cards.owners, cards.entries["notion"]] = cards.entries["level"]
    names = [card.name for card in cards.students]
    levels = levels[[names.index(student) for student in students]]
    return Measure(np.nanmean(levels, axis=1), levels)


def _percent_correct(rows: list[Row], students: list[str], skills: list[str]) -> Measure:
    right, asked = np.zeros((2, len(students), len(skills)))
    for row in rows:
        if row["student"] in students:
            cell = students.index(row["student"]), skills.index(row["skill"])
            right[cell] += int(row["correct"])
            asked[cell] += 1
    return Measure(right.sum(axis=1) / asked.sum(axis=1), right / np.where(asked > 0, asked, np.nan))


def _correlation(predicted: Measure, exam: Measure) -> float:
    return float(np.corrcoef(predicted.overall, exam.overall)[0, 1])


def _mean_auc(predicted: Measure, exam: Measure) -> float:
    """By ranks, since scikit-learn's checks would take minutes over so many resamples."""
    aucs = []
    for levels, marks in zip(predicted.by_notion.T, exam.by_notion.T, strict=True):
        passed = marks[~np.isnan(levels)] >= 0.5
        if 0 < (count := passed.sum()) < len(passed):
            ranks = rankdata(levels[~np.isnan(levels)])
            aucs.append((ranks[passed].mean() - (count + 1) / 2) / (len(passed) - count))
    return float(np.mean(aucs))


def _resampled(score: Callable[[Measure, Measure], float], some: Measure, exam: Measure, draws: np.ndarray) -> Floats:
    """The score itself, and then that of each resample."""
    return np.array([score(some, exam), *(score(some.of(draw), exam.of(draw)) for draw in draws)])


def _with_interval(name: str, scores: Floats) -> Iterator[Figure]:
    yield Figure(name, float(scores[0]))
    for end, value in zip(("from", "to"), np.quantile(scores[1:], [0.025, 0.975]), strict=True):
        yield Figure(f"{name}, {end}", float(value))


if __name__ == "__main__":
    run(__doc__, measure)
