"""A sealed test's records go to a device with no trace of a key, and none is taken from one."""

from collections.abc import Sequence

from notions.learner.records import Answer, ProblemReport, SittingEnd, is_sealed
from server.assignments.models import Assignment
from server.infra.sql import batches
from server.traces import log
from server.traces.columns import Plain
from server.traces.protocol import Verdict

_REFUSED = Verdict(status="refused", reason="a sealed test is taken only on the server's pages")


def for_a_device(plain: Plain) -> Plain:
    """A right response is the key, and a version is a hash of it that a few guesses would undo."""
    if not is_sealed(plain.get("sitting") or ""):
        return plain
    blanks = {"version": "", "release": "", "note": "", "response": ["?"]}
    return plain | {name: blank for name, blank in blanks.items() if plain.get(name)}


def without_sealed(student: int, read: Sequence[log.Entry | Verdict]) -> list[log.Entry | Verdict]:
    """After a restore a device sends back all that it holds, so what the log has already is not refused."""
    records = [each.record for each in read if isinstance(each, log.Entry)]
    named = list({record.assignment for record in records if isinstance(record, Answer | SittingEnd)} - {""})
    sealed = Assignment.objects.filter(sealed=True).values_list("pk", flat=True)
    tests = {id for some in batches(named) for id in sealed.filter(pk__in=some)}
    barred = {
        record.id
        for record in records
        if isinstance(record, Answer | SittingEnd | ProblemReport)
        and (is_sealed(record.sitting) or getattr(record, "assignment", "") in tests)
    }
    verdicts = dict.fromkeys(barred, _REFUSED)
    verdicts |= dict.fromkeys(log.known_ids(student, list(barred)), Verdict(status="already_had"))
    return [verdicts.get(each.record.id, each) if isinstance(each, log.Entry) else each for each in read]
