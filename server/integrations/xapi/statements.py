"""Answers and finished sittings as xAPI 1.0.3 statements."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache, partial

from notions.course.question import TYPED_KINDS, Question
from notions.learner.records import UNDATED, Answer, SittingEnd
from server.accounts.models import Origin
from server.insights.outcomes.scoring import Score, Scorer
from server.integrations.xapi import interactions
from server.integrations.xapi.activities import Activities
from server.integrations.xapi.names import Names, Plain
from server.traces.columns import IMPORTED_SITTING

_OURS = "https://cinq.invalid/xapi/"  # the start of each extension's name
_VERBS = {
    word: {"id": f"http://adlnet.gov/expapi/verbs/{word}", "display": {"en": word}}
    for word in ("answered", "completed", "voided")
}
_LONGEST_ANSWER = 86_400  # seconds; more is a clock's jump


@dataclass(frozen=True)
class Scope:
    """What leaves besides the choices and verdicts of real students in Cinq itself."""

    typed: bool = False
    imported: bool = False
    simulated: bool = False


@dataclass(frozen=True)
class Actor:
    pseudonym: str
    origin: str


class Writer:
    """A record's `edition` counts the regrades that have changed its result. Each edition has its own id."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.names = scope, Names.of_school()
        self.scorer = Scorer()
        self._activities = Activities(self.names)
        self._registration = lru_cache(100)(partial(self.names.uuid, "sitting"))

    def answered(self, actor: Actor, answer: Answer, verdict: bool | None, edition: int = 0) -> Plain:
        question, activity = self._activities.question(answer.course, answer.question, answer.version, answer.variant)
        result: Plain = {} if verdict is None or (question and question.kind == "card") else {"success": verdict}
        if answer.skipped:
            result["extensions"] = {f"{_OURS}skipped": True}
        elif answer.asked_for_help:
            result["extensions"] = {f"{_OURS}asked-for-help": True}
        elif question and (response := self._response(question, answer)):
            result["response"] = response
        if verdict is None:
            result.setdefault("extensions", {})[f"{_OURS}ungraded"] = 1
        if 0 < answer.seconds <= _LONGEST_ANSWER:
            result["duration"] = f"PT{answer.seconds:.2f}S"
        statement = self._statement(actor, answer, edition, "answered", activity, result)
        if question:
            statement["context"]["revision"] = answer.version
        if answer.variant:
            statement["context"]["contextActivities"]["grouping"].append(self._activities.item(answer))
        if not _is_imported(answer) and (parent := self._activities.parent(answer, question)):
            statement["context"]["contextActivities"]["parent"] = [parent]
        return statement

    def completed(self, actor: Actor, end: SittingEnd, score: Score, edition: int = 0) -> Plain:
        result: Plain = {"completion": True}
        if score.asked and not score.is_unknown:
            result["score"] = {
                "scaled": round(score.right / score.asked, 4),
                "raw": score.right,
                "min": 0,
                "max": score.asked,
            }
        notes = {
            "strategy": end.strategy and end.strategy.value,
            "ungraded": score.ungraded,
            "uncounted": score.uncounted,
        }
        if extensions := {f"{_OURS}{name}": note for name, note in notes.items() if note}:
            result["extensions"] = extensions
        return self._statement(actor, end, edition, "completed", self._activities.sitting(end), result)

    def voided(self, actor: Actor, record: Answer | SittingEnd, edition: int) -> Plain:
        """The log does not hold when a regrade was made, so the store dates this."""
        target = self._id(actor, record, edition)
        return {
            "id": self.names.uuid("voiding", target),
            "actor": self.names.agent("cinq"),
            "verb": _VERBS["voided"],
            "object": {"objectType": "StatementRef", "id": target},
        }

    def _id(self, actor: Actor, record: Answer | SittingEnd, edition: int) -> str:
        """From nothing that a restore changes: not the record's number or receipt, nor a regrade's own id."""
        return self.names.uuid("statement", actor.pseudonym, record.id, edition)

    def _statement(
        self, actor: Actor, record: Answer | SittingEnd, edition: int, verb: str, activity: Plain, result: Plain
    ) -> Plain:
        statement = {
            "id": self._id(actor, record, edition),
            "actor": self.names.agent(actor.pseudonym),
            "verb": _VERBS[verb],
            "object": activity,
            "result": result,
            "context": self._context(actor, record),
        }
        if record.time != UNDATED:
            moment = datetime.fromtimestamp(record.time, UTC)
            statement["timestamp"] = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return statement

    def _context(self, actor: Actor, record: Answer | SittingEnd) -> Plain:
        context: Plain = {
            "platform": "Cinq",
            "contextActivities": {"grouping": [self._activities.course(record.course)]},
        }
        if _is_imported(record):
            context["extensions"] = {f"{_OURS}origin": Origin.IMPORTED.value}
        else:
            context["registration"] = self._registration(actor.pseudonym, record.sitting)
            context["extensions"] = {f"{_OURS}purpose": record.purpose.value}
        if actor.origin == Origin.SIMULATED:
            context["extensions"][f"{_OURS}origin"] = actor.origin
        return context

    def _response(self, question: Question, answer: Answer) -> str:
        if not answer.response:
            return ""
        if question.gaps:
            return interactions.filled(question, answer.response, with_typed=self.scope.typed)
        if question.kind not in TYPED_KINDS:
            return interactions.picked(question, answer.response)
        if not self.scope.typed:
            return ""
        if question.kind == "numeric":
            return interactions.typed_number(question, answer.response[0], self._activities.language_typed_in(answer))
        return answer.response[0].replace("\0", "")  # which a store on PostgreSQL cannot hold

    def wants(self, record: Answer | SittingEnd) -> bool:
        return self.scope.imported or not _is_imported(record)


def _is_imported(record: Answer | SittingEnd) -> bool:
    return record.sitting.startswith(IMPORTED_SITTING)
