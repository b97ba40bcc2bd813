"""Real answers with no refit and every question medium: the tracer's AUC, and what five answers on a skill foretell."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from intervals import auc_figure, auc_gain
from report import Figure, Options, run

from irt import knowledge
from irt.ability import Belief, eap_ability
from irt.arrays import Floats, Ints
from irt.bank import Bank
from irt.fitting.answers import Answers
from irt.fitting.replay import next_logits, replay, top_chances
from irt.strategy import Strategy, chapter_prior, choose_strategy, cut_points
from irt.tracer import Tracer
from notions.course.content import QUIZ_LENGTH, Chapter, Course, Settings
from notions.course.outline import Listing, Outline
from notions.formats.tables.answers_file import read_answers
from notions.learner.topics import foretold_level
from server.fitting.evaluating import split

TARGETS = {"assist2009_collapsed": 0.712, "assist2015_pykt": 0.659}
_FIRST_ANSWERS = 400
_COUNT = "count of right answers"
_IN_THREE = "count in three bands"  # 0 or 1, 2 or 3, 4 or 5: a strategy, too, has only three values


def figures(options: Options) -> Iterator[Figure]:
    for name, target in list(TARGETS.items())[: 1 if options.quick else None]:
        if path := options.find(f"{name}.csv.gz"):
            file = read_answers(path)
            _, held_out, _ = split(file)
            yield from measured(name, file.bank, held_out, target)


def measured(name: str, bank: Bank, answers: Answers, target: float) -> Iterator[Figure]:
    answers = answers[np.sort(np.concatenate(list(answers.runs.steps())[:_FIRST_ANSWERS]))]
    tracer = _unfitted(bank)
    chances = top_chances(next_logits(tracer, answers))
    yield auc_figure(f"{name}, next: AUC with no refit", answers.learner, answers.correct, chances, target)

    skills = [rows for rows in _by_skill(bank, answers) if len(rows) > QUIZ_LENGTH]
    later = answers[np.concatenate([rows[QUIZ_LENGTH:] for rows in skills])]
    told = _after_five(tracer, answers, np.array([rows[:QUIZ_LENGTH] for rows in skills]))
    told = {each: own.repeat([len(rows) - QUIZ_LENGTH for rows in skills]) for each, own in told.items()}
    yield Figure(f"{name}: later answers", len(later))
    for each, own in told.items():
        yield auc_figure(f"{name}, after five: AUC of the {each}", later.learner, later.correct, own)
        if each not in (_COUNT, _IN_THREE):
            yield auc_gain(f"{name}, after five: {each} less count", later.learner, later.correct, own, told[_COUNT])
    in_three = told["strategy"], told[_IN_THREE]
    yield auc_gain(f"{name}, after five: strategy less count in three", later.learner, later.correct, *in_three)


def _unfitted(bank: Bank) -> Tracer:
    """As a course of one chapter would be published."""
    listings = tuple(Listing(item, "all", notions) for item, notions in zip(bank.items, bank.notions, strict=True))
    outline = Outline.listing(Course("", chapters=(Chapter("all", "", 0),)), listings)
    return Tracer(bank, outline.models(None))


def _by_skill(bank: Bank, answers: Answers) -> list[list[int]]:
    """Each student's rows on each skill. A question of several skills goes under its first."""
    rows = defaultdict(list)
    for row, (learner, item) in enumerate(zip(answers.learner.tolist(), answers.item.tolist(), strict=True)):
        if bank.notions[item]:
            rows[learner, bank.notions[item][0]].append(row)
    return list(rows.values())


def _after_five(tracer: Tracer, answers: Answers, quizzes: Ints) -> dict[str, Floats]:
    """Each predictor's figure for each quiz, which is five rows. It knows only what came before, and those five."""
    mean, variance = np.empty((2, len(answers)))
    for state, rows in replay(tracer, answers):
        belief = state.belief(slice(len(rows)), answers.time[rows])
        mean[rows], variance[rows] = belief.mean, belief.variance
    before, correct = Belief(mean[quizzes[:, 0]], variance[quizzes[:, 0]]), answers.correct[quizzes]
    items, right = tracer.items[answers.item[quizzes]], correct.sum(axis=1)

    foretold = [foretold_level(items[n], Belief(before.mean[n], before.variance[n])) for n in range(len(quizzes))]
    known = knowledge.first_belief(foretold)
    for step in range(QUIZ_LENGTH):
        item = tracer.items[answers.item[quizzes[:, step]]]
        known = knowledge.answered(known, item, item.b, correct[:, step])

    (cuts,) = cut_points(items[:1], Belief.newcomer(0), QUIZ_LENGTH, Settings().practice_target, eap_ability)
    abilities = eap_ability(items, correct, chapter_prior(before, 0))
    strategies = (choose_strategy(ability, cuts, n, QUIZ_LENGTH) for ability, n in zip(abilities, right, strict=True))
    return {
        _COUNT: right,
        _IN_THREE: right // 2,
        "mastery": knowledge.level_of(known).round(9),  # so that rounding errors break no tie
        "strategy": np.array([list(Strategy).index(each) for each in strategies]),
        "strategy's ability": abilities.round(9),
    }


if __name__ == "__main__":
    run(__doc__, figures)
