"""Where a course's models stand: its refits, its releases and the phones that hold them."""

from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext, gettext_lazy

from server.courses.models import Course
from server.releases.models import Candidate, Fit, Release

_LATEST = 10  # refits and releases that are listed; an older release is too while a phone holds it
_STATES = {
    "too_little_data": gettext_lazy("Too few answers"),
    "no_better": gettext_lazy("No better"),
    "waiting": gettext_lazy("Better, ready to push"),
    "live": gettext_lazy("Live"),
    "was_live": gettext_lazy("Was live"),
    "overtaken": gettext_lazy("Better, but out of date"),
}


def address(name: str, course: Course, candidate: Candidate | None = None) -> str:
    return reverse(f"school:{name}", args=[course.slug]) + (f"?refit={candidate.pk}" if candidate else "")


def models_in_words(fit: Fit | None) -> str:
    if not fit:
        return gettext("the authors’ easy, medium and hard labels")
    dated = {"date": formats.date_format(timezone.localtime(fit.created), "j M Y, H:i")}
    if fit.report.get("shared"):
        return gettext("other schools’ difficulties of %(date)s") % dated
    return gettext("the refit of %(date)s") % dated


def _what_changed(release: Release, before: Release | None) -> str:
    if before and release.fit_id == before.fit_id:
        return gettext("New content, the same models")
    if before and before.fit and before.fit.replaces_id == release.fit_id:
        return gettext("Rolled back to %(models)s") % {"models": models_in_words(release.fit)}
    return gettext("Models from %(models)s") % {"models": models_in_words(release.fit)}
