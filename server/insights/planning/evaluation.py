"""What an admin sees before switching learned plans on. Totals only: it names no student."""

from dataclasses import dataclass
from typing import Literal

from notions.advice.planning.ways import ways_of
from notions.course.release import Release, digest_of, pack

FEWEST_CHANGES = 30  # of chapter, by held-out students, for a score to be shown
MOST_QUIZZES = 120  # after which a simulated learner gives up


@dataclass(frozen=True)
class Guesses:
    """How well one method names the chapter that a student turned to next."""

    method: str
    hits: float  # the share of cases in which it was among the first three
    ndcg: float
    f1: float


@dataclass(frozen=True)
class PlannerResult:
    quizzes: float  # on average
    reached: float  # the share of learners


@dataclass(frozen=True)
class PlannerComparison:
    """The same simulated learners under each planner."""

    learners: int
    graph: PlannerResult
    learned: PlannerResult
    luck: float  # two standard errors of the difference in quizzes
    untrained: PlannerResult  # the same way in the course's order, which shows what the training adds

    @property
    def saved(self) -> float:
        return self.graph.quizzes - self.learned.quizzes

    @property
    def verdict(self) -> Literal["better", "no better", "worse"]:
        return "better" if self.saved > self.luck else "worse" if -self.saved > self.luck else "no better"


@dataclass(frozen=True)
class PlanEvaluation:
    students: int  # that it learned from
    held_out_students: int  # of those held out, the ones who changed chapter
    changes: int
    guesses: tuple[Guesses, ...]  # none with too few changes
    race: PlannerComparison


def stamp_of(release: Release) -> str:
    """A digest that changes with the chapters or their links, and not with their text or the models."""
    return digest_of(pack(list(ways_of(release).needs.items())))
