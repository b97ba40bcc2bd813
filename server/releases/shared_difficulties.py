"""Difficulties from other schools. They reach phones inside a fit, so they are published and rolled back as one."""

from dataclasses import replace

from irt.parameters import Parameters
from notions.course.release import pack
from server.courses.models import Course
from server.courses.parts import Parts
from server.releases.models import Fit, Release, SharedDifficulties


def latest(course: Course) -> dict[str, float]:
    return SharedDifficulties.objects.filter(course=course).values_list("shifts", flat=True).first() or {}


def are_waiting(course: Course, live: Release | None) -> bool:
    return SharedDifficulties.objects.filter(course=course).exists() and _parameters(live).shared != latest(course)


def waiting_as_fit(course: Course, live: Release | None) -> Fit | None:
    """The live models with the latest shared difficulties, unsaved. What the school has calibrated itself stays."""
    if not are_waiting(course, live):
        return None
    old, part = live.fit if live else None, pack(replace(_parameters(live), shared=latest(course)))
    return Fit(
        course=course,
        replaces=old,
        parameters=Parts(course.slug).save(part).digest,
        networks=old.networks if old else {},
        report=(old.report if old else {}) | {"shared": True},
    )


def _parameters(live: Release | None) -> Parameters:
    return live.fit.load().parameters if live and live.fit else Parameters()
