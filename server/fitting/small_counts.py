"""Keeps what a handful of students did out of the models, which go to every phone in the school."""

from dataclasses import replace

import numpy as np

from irt.arrays import Ints
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.parameters import Models, Parameters

FEWEST_STUDENTS = 5


def in_whole_batches(answers: Answers, record: Ints) -> Answers:
    """The first answers that questions are calibrated on. `record` grows in the order that the rows were received.

    A question takes in its students five at a time, and the last few wait. Otherwise, what had changed between two
    releases could be one student's answer.
    """
    firsts = np.flatnonzero(answers.previous_tries() < 0)
    firsts = firsts[np.lexsort((record[firsts], answers.item[firsts]))]
    counts = np.bincount(item := answers.item[firsts])
    ends = np.cumsum(counts) - counts % FEWEST_STUDENTS
    return answers[np.sort(firsts[np.arange(len(firsts)) < ends[item]])]


def without_small_counts(models: Models, bank: Bank, answers: Answers, guess: Parameters) -> Models:
    """A question with too few students behind it goes back to `guess`, and such a grade to its neighbours' mean.

    `answered` and `right` would say how a lone student did, and so would the way that the difficulty had moved.
    """
    fitted, crowded = models.parameters, _crowded(answers.grade, answers.learner)
    answered = tuple(count if count >= FEWEST_STUDENTS else 0 for count in fitted.answered)
    means = {grade: mean for grade, mean in fitted.grade_means.items() if grade in crowded} or guess.grade_means
    parameters = replace(fitted, answered=answered, grade_means=means).covering(bank, guess.curves())
    return replace(models, parameters=parameters)


def _crowded(grade: Ints, learner: Ints) -> set[int]:
    return {each for each in np.unique(grade).tolist() if len(np.unique(learner[grade == each])) >= FEWEST_STUDENTS}
