"""How well a new school predicts its students on its first day, with difficulties that other schools have pooled.

A file's training students are dealt into schools of one size, which all contribute. Its held-out students are the new
school's. The files have no authors' labels, so every question is labelled medium, and its chapter is its first skill.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import mean

import numpy as np
from report import Figure, Options, at_least, at_most, run

from irt.arrays import Ints
from irt.fitting.answers import Answers
from irt.fitting.calibration.pooling.noise import Noise, noise_for
from irt.fitting.calibration.pooling.totals import with_enough
from irt.fitting.replay import next_logits, top_chances
from irt.fitting.scores import score
from irt.fitting.split import held_out
from irt.parameters import Models, Parameters
from irt.tracer import Tracer
from notions.course.content import Chapter, Settings
from notions.course.outline import Listing, Outline
from notions.formats.tables.answers_file import AnswersFile, read_answers
from server.fitting.new_models import new_models
from server.integrations.pooling.cells import Cells
from server.integrations.pooling.terms import DELTA, EPSILON, FEWEST_STUDENTS

SIZES = (30, 200, 1000)
DRAWS = {"timss11_g4_aut": 5, "assist2009_collapsed": 1}  # of the noise, which is slow for 17,000 questions
OWN_SCHOOLS = 2  # that an own fit's scores are the mean of
FEW_SCHOOLS = 3  # in a library that has only just begun

Result = tuple[float, float]  # AUC and log loss


@dataclass(frozen=True)
class Trial:
    outline: Outline
    answers: Answers
    training: Ints  # students, shuffled
    test: Answers

    @classmethod
    def of(cls, file: AnswersFile) -> "Trial":
        bank, answers, everyone = file.bank, file.answers(), np.arange(len(file.students))
        apart = held_out(file.students) if file.held_out is None else np.isin(everyone, file.student[file.held_out])
        listings = tuple(Listing(item, min(tags), tags) for item, tags in zip(bank.items, bank.notions, strict=True))
        chapters = tuple(Chapter(id, id, 0) for id in sorted({each.chapter for each in listings}))
        outline = Outline("", "en", Settings(), (), chapters, listings, ())
        training = np.random.default_rng(0).permutation(everyone[~apart])
        return cls(outline, answers, training, answers[apart[answers.learner]])

    def schools(self, size: int) -> list[Answers]:
        dealt = self.training[: len(self.training) // size * size].reshape(-1, size)
        return [self.answers[np.isin(self.answers.learner, students)] for students in dealt]

    def scored(self, models: Models | None) -> Result:
        tracer = Tracer(self.outline.bank, self.outline.models(models))
        scores = score(self.test.correct, top_chances(next_logits(tracer, self.test)))
        return scores.auc or 0.5, scores.log_loss

    def shared(self, schools: list[Answers], noise: Noise) -> Parameters:
        cells = Cells(self.outline)
        sent = [[cells.message(cells.totals(with_enough(each)).blurred(noise), each.learner_count)] for each in schools]
        return Parameters(shared=cells.shifts(sent, noise))

    def refitted(self, own: Answers, priors: Parameters) -> Models:
        start = self.outline.parameters(priors)
        return new_models(self.outline, own, own.learner, priors.shared, start, 0, lambda _: None)


def averaged(results: list[Result]) -> Result:
    return mean(auc for auc, _ in results), mean(loss for _, loss in results)


def figures(name: str, result: Result, rival: Result | None = None) -> Iterator[Figure]:
    auc, loss = result
    yield at_least(f"{name}: AUC", auc, round(rival[0], 4)) if rival else Figure(f"{name}: AUC", auc)
    yield at_most(f"{name}: log loss", loss, round(rival[1], 4)) if rival else Figure(f"{name}: log loss", loss)


def compared(name: str, trial: Trial, sizes: tuple[int, ...], draws: int) -> Iterator[Figure]:
    def first_day(schools: list[Answers], noise: Noise) -> Result:
        return averaged(
            [trial.scored(Models(trial.shared(schools, noise))) for _ in range(draws if noise.scale else 1)]
        )

    yield from figures(f"{name}, labels", trial.scored(None))
    own: dict[int, Result] = {}
    for size in sizes:
        fits = [trial.refitted(each, Parameters()) for each in trial.schools(size)[:OWN_SCHOOLS]]
        own[size] = averaged([trial.scored(each) for each in fits])
        curves = averaged([trial.scored(Models(replace(each.parameters, layers={}))) for each in fits])
        yield from figures(f"{name}, own fit on {size}", own[size])
        yield from figures(f"{name}, own fit on {size}, without its networks", curves)
    usual = noise_for(EPSILON, DELTA)
    for size in sizes:
        schools = trial.schools(size)
        for words, noise in ("ε = 1", noise_for(1, DELTA)), ("ε = 3", noise_for(3, DELTA)), ("no noise", Noise(0.0)):
            rival = own[200] if noise == usual and size >= FEWEST_STUDENTS else None
            yield from figures(f"{name}, {len(schools)} schools of {size}, {words}", first_day(schools, noise), rival)
    schools = trial.schools(200)
    yield from figures(f"{name}, {FEW_SCHOOLS} schools of 200, ε = {EPSILON}", first_day(schools[:FEW_SCHOOLS], usual))
    priors = trial.shared(schools[OWN_SCHOOLS:], usual)
    later = [trial.scored(trial.refitted(each, priors)) for each in schools[:OWN_SCHOOLS]]
    yield from figures(f"{name}, own fit on 200, with the others’ priors", averaged(later))


def measure(options: Options) -> Iterator[Figure]:
    for name, draws in {"timss11_g4_aut": 1}.items() if options.quick else DRAWS.items():
        if path := options.find(f"{name}.csv.gz"):
            yield from compared(name, Trial.of(read_answers(path)), (200,) if options.quick else SIZES, draws)


if __name__ == "__main__":
    run(__doc__, measure)
