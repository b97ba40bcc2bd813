"""Where a course's models stand: its refits, its releases and the phones that hold them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext, gettext_lazy, pgettext

from server.courses.models import Course
from server.releases.held_releases import LACKING, UNSAID, phones_by_release
from server.releases.models import Candidate, Fit, Release, live_release
from server.releases.publishing import waiting_fit
from server.web.admin.fitting.tables import Column, RichCell, Table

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


@dataclass(frozen=True)
class ModelHistory:
    course: Course

    @cached_property
    def live(self) -> Release | None:
        return live_release(self.course)

    @cached_property
    def waiting(self) -> Candidate | None:
        fit = waiting_fit(self.course, self.live)
        return self.course.candidates.defer("preview").filter(fit=fit).first() if fit else None

    @cached_property
    def latest(self) -> list[Candidate]:
        return list(self.course.candidates.defer("preview").order_by("-pk")[:_LATEST])

    @cached_property
    def phones(self) -> Counter[str]:
        return phones_by_release(self.course)

    @property
    def live_models(self) -> str:
        return models_in_words(self.live.fit if self.live else None)

    @property
    def up_to_date(self) -> int:
        return self.phones[self.live.digest] if self.live else 0

    @property
    def holders(self) -> int:
        """The phones that have some release of the course."""
        return self.phones.total() - self.phones[LACKING] - self.phones[UNSAID]

    def state_of(self, candidate: Candidate) -> str:
        if not candidate.fit_id:
            return str(candidate.report["outcome"])
        if self.live and self.live.fit_id == candidate.fit_id:
            return "live"
        if candidate == self.waiting:
            return "waiting"
        return "was_live" if any(each.fit_id == candidate.fit_id for each in self._releases) else "overtaken"

    def verdict_on(self, candidate: Candidate) -> str:
        return str(_STATES[self.state_of(candidate)])

    def refits(self) -> Table:
        rows = [
            [RichCell(each.created, address("refit", self.course, each)), self.verdict_on(each), each.report["answers"]]
            for each in self.latest
        ]
        return Table(
            gettext("Refits"),
            [Column(gettext("Refit")), Column(gettext("Result")), Column(gettext("Answers"), ",")],
            rows,
        )

    def releases(self) -> Table:
        phones, releases = self.phones.copy(), self._releases
        rows: list[list[object]] = [
            [
                RichCell(
                    gettext("Release %(number)s") % {"number": release.number},
                    tag=gettext("Live") * release.live,
                    note=_what_changed(release, before),
                ),
                release.created,
                phones.pop(release.digest, 0),
            ]
            for place, (release, before) in enumerate(zip(releases, [*releases[1:], None], strict=False))
            if place < _LATEST or phones[release.digest]
        ]
        others = [
            (RichCell(gettext("Course not downloaded")), phones.pop(LACKING, 0)),
            (
                RichCell(gettext("Not known"), note=gettext("Not synced since signing in, or an older app")),
                phones.pop(UNSAID, 0),
            ),
            (
                RichCell(gettext("Another release"), note=gettext("Not on this server, as after a restore")),
                phones.total(),
            ),
        ]
        rows += [[label, None, count] for label, count in others if count]
        return Table(
            gettext("Releases"),
            [Column(gettext("Release")), Column(pgettext("release", "Published")), Column(gettext("Phones"), ",")],
            rows,
        )

    @cached_property
    def _releases(self) -> list[Release]:
        return list(self.course.releases.select_related("fit").defer("fit__report").order_by("-number"))


def _what_changed(release: Release, before: Release | None) -> str:
    if before and release.fit_id == before.fit_id:
        return gettext("New content, the same models")
    if before and before.fit and before.fit.replaces_id == release.fit_id:
        return gettext("Rolled back to %(models)s") % {"models": models_in_words(release.fit)}
    return gettext("Models from %(models)s") % {"models": models_in_words(release.fit)}
