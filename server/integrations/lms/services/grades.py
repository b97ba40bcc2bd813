"""Sends one grade, by the Assignment and Grade Services."""

import math
from datetime import UTC, datetime
from http import HTTPStatus
from urllib.parse import urlencode, urlsplit

from pylti1p3.grade import Grade

from server.integrations.lms.services.connection import Trouble, ask, get_access, refusal
from server.integrations.lms.services.models import Score
from server.integrations.outgoing import Reply

_SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_RESULT = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
_CANVAS = "https://canvas.instructure.com/lti/submission"
_NOT_GRADABLE = "The LMS would not take it. Check that the activity is published, and the student enrolled there."
_GONE = "The LMS no longer has this column in its gradebook, or this student."
_CAUSES = {400: _NOT_GRADABLE, 422: _NOT_GRADABLE, 404: _GONE, 410: _GONE}


class Superseded(Trouble):
    def __init__(self) -> None:
        super().__init__("The gradebook shows another grade, perhaps one that a teacher typed there.", refused=True)


def send(score: Score) -> None:
    """Returns once the LMS has it. Raises `Trouble`."""
    platform, was_in_doubt = score.link.context.platform, score.in_doubt
    if not (identity := score.student.identities.filter(issuer=platform.issuer).first()):
        raise Trouble("This student is not known to the LMS.", refused=True)
    get_access(platform, _SCORE)
    is_there = _is_there(score, identity.subject) if was_in_doubt else False
    if is_there:
        return
    _doubt(score, True)  # first, in case this process is killed before the answer
    url, body = _under(score.line_item, "scores"), _body(score, identity.subject)
    reply = ask(platform, _SCORE, url, "application/vnd.ims.lis.v1.score+json", body)
    if reply.ok and _is_there(score, identity.subject) is False:  # a grade that a teacher typed hides any other
        _doubt(score, False)
        raise Superseded
    if reply.ok or (is_there is None and _is_stale(reply)):
        return
    _doubt(score, was_in_doubt)
    raise Superseded if _is_stale(reply) else refusal(reply, _CAUSES)


def _doubt(score: Score, in_doubt: bool) -> None:
    Score.objects.filter(pk=score.pk).update(in_doubt=in_doubt)


def _is_there(score: Score, subject: str) -> bool | None:
    """Whether the LMS has this grade. None if Cinq cannot look: it then resends it with the same timestamp."""
    context = score.link.context
    if _RESULT not in context.scopes:
        return None
    url = _under(score.line_item, "results", user_id=subject)
    try:
        results = ask(context.platform, _RESULT, url, "application/vnd.ims.lis.v2.resultcontainer+json").json()
        (result,) = (each for each in results if str(each["userId"]) == subject)
        share = result["resultScore"] / result.get("resultMaximum", 1)
    except (Trouble, ArithmeticError, LookupError, TypeError, ValueError):
        return None
    return math.isclose(share, (score.given or 0) / score.maximum, abs_tol=0.005)


def _is_stale(reply: Reply) -> bool:
    """Moodle answers 409, and Canvas 400."""
    is_canvas = reply.status == HTTPStatus.BAD_REQUEST and b"before last updated timestamp" in reply.body
    return reply.status == HTTPStatus.CONFLICT or is_canvas


def _under(line_item: str, service: str, **query: str) -> str:
    """Moodle's line items have a query, which must stay at the end."""
    parts = urlsplit(line_item)
    whole_query = "&".join(filter(None, [parts.query, urlencode(query)]))
    return parts._replace(path=f"{parts.path.rstrip('/')}/{service}", query=whole_query).geturl()


def _body(score: Score, subject: str) -> str:
    assert score.given is not None
    # Or in Canvas each score would use up an attempt, and replace what a teacher typed.
    canvas = {"new_submission": False, "prioritize_non_tool_grade": not score.overrules}
    return (
        Grade()
        .set_user_id(subject)
        .set_score_given(score.given)
        .set_score_maximum(score.maximum)
        .set_activity_progress("Completed" if score.link.assignment_id else "Submitted")  # a quiz can be taken again
        .set_grading_progress("FullyGraded")
        .set_timestamp(_moment(score.stamp))
        .set_submitted_at(_moment(score.finished))  # so that a late sync is not late work
        .set_extra_claims({_CANVAS: canvas})
        .get_value()
    )


def _moment(seconds: float) -> str:
    """The library would leave out the fraction of a second, which the specification requires."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
