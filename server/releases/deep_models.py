"""The deep model, if any, that the server may use for a course. It is never part of a release."""

import logging
from typing import TYPE_CHECKING

from irt import deep
from server.courses.models import Course
from server.releases.models import Entrant, live_release

if TYPE_CHECKING:
    from irt.fitting.replay import Predictor

_LEAST_GAIN = 1e-3  # in log loss; less is not worth a second model

_log = logging.getLogger("django.jobs")


def is_clear(gain: float, error: float) -> bool:
    """A higher bar than a push has, since several models each get a chance to be lucky."""
    return gain > max(2 * error, _LEAST_GAIN)


def choice(course: Course) -> Entrant | None:
    """The one that most clearly beat the models that phones have now. Its `digest` changes with its weights.

    A page may ask: this loads neither the weights nor torch.
    """
    latest = course.candidates.order_by("-pk").values("pk")[:1]
    kept = Entrant.objects.filter(candidate=latest).exclude(digest="").defer("weights")
    if not (deep.INSTALLED and (best := kept.order_by("-gain", "pk").first())):
        return None
    live = live_release(course)
    return best if live and live.fit == best.candidate.standard else None


def chosen(course: Course) -> "Predictor | None":
    """`choice`, loaded for the live release's bank. None means the phone's tracer.

    It imports torch, so it is for the worker alone.
    """
    if not ((entrant := choice(course)) and (live := live_release(course))):
        return None
    weights = Entrant.objects.filter(pk=entrant.pk).values_list("weights", flat=True).first()
    if not weights:
        return None
    try:
        from irt.deep.models import MODELS

        return MODELS[entrant.model].load(bytes(weights), live.open().outline.bank)
    except Exception:  # the phone's tracer can always stand in
        _log.exception("The model %s of %s could not be loaded, and is no longer used.", entrant.model, course.slug)
        fault = {"state": Entrant.State.FAILED, "note": "Its weights could not be loaded."}
        Entrant.objects.filter(pk=entrant.pk, digest=entrant.digest).update(weights=None, digest="", **fault)
        return None


def retire(course: Course, why: str) -> None:
    """Ends the course's ranking and deletes its weights. Its scores stay."""
    entrants = Entrant.objects.filter(candidate__course=course)
    entrants.filter(state=Entrant.State.WAITING).update(state=Entrant.State.LEFT_OUT, note=why)
    entrants.exclude(digest="").update(weights=None, digest="")
