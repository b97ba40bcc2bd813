"""Where a course's learned plans stand, as its page shows it."""

from dataclasses import dataclass
from functools import cached_property

from irt import deep
from notions.course.release import Release
from notions.plain import converter
from server.courses.models import Course
from server.infra.jobs.queue import worker_is_running
from server.insights.planning import policies
from server.insights.planning.evaluation import FEWEST_CHANGES, MOST_QUIZZES, Evaluation, stamp_of
from server.insights.planning.models import Policy
from server.traces.learners import live
from server.web.admin.fitting.tables import Column, Table

_RACE = [Column("Planner"), Column("Quizzes", ".1f"), Column("Reached the goal", ".0%")]
_GUESSES = [Column("Method"), Column("In its top three", ".0%"), Column("NDCG", ".3f"), Column("F1", ".3f")]


@dataclass(frozen=True)
class Review:
    course: Course

    fewest_changes = FEWEST_CHANGES
    most_quizzes = MOST_QUIZZES

    @cached_property
    def policy(self) -> Policy | None:
        return policies.policy_of(self.course)

    @cached_property
    def release(self) -> Release | None:
        return live(self.course)

    @property
    def installed(self) -> bool:
        return deep.INSTALLED

    @property
    def busy(self) -> bool:
        return self.policy is not None and self.policy.state == Policy.State.WAITING

    @property
    def lacks_worker(self) -> bool:
        return self.policy is not None and (self.busy or self.policy.on) and not worker_is_running()

    @cached_property
    def evaluation(self) -> Evaluation | None:
        kept = self.policy and self.policy.evaluation
        return converter.structure(kept, Evaluation) if kept else None

    @property
    def course_has_changed(self) -> bool:
        return bool(self.policy and self.release and self.policy.chapters != stamp_of(self.release))

    @property
    def planned(self) -> int:
        return self.policy.plans.filter(digest=self.policy.digest).exclude(body="").count() if self.policy else 0

    @property
    def guesses_best(self) -> bool:
        own, *rivals = [each.hits for each in self.evaluation.guesses] if self.evaluation else [0.0]
        return own > max(rivals, default=1.0)

    @cached_property
    def tables(self) -> dict[str, Table]:
        if not (found := self.evaluation):
            return {}
        ways = {
            "Graph planner": found.race.graph,
            "Learned plans": found.race.learned,
            "Prerequisites in order": found.race.untrained,
        }
        race = [[name, each.quizzes, each.reached] for name, each in ways.items()]
        guesses = [[each.method, each.hits, each.ndcg, each.f1] for each in found.guesses]
        return {
            "simulated": Table("Simulated quizzes to a goal", _RACE, race),
            "guesses": Table("Naming the next chapter", _GUESSES, guesses),
        }
