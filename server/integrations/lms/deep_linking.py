"""What a teacher may add to their course in the LMS, and the signed reply that adds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from notions.learner.assignment import Kind
from notions.learner.records import new_id
from server.assignments.setting import published, question_counts
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.integrations.lms.claims import DeepLinking
from server.integrations.lms.keys import registration_of
from server.integrations.lms.models import Context

_OUT_OF = 100


@dataclass(frozen=True)
class Linkable:
    course: Course
    title: str
    chapter: str = ""
    test: str = ""

    @property
    def custom(self) -> dict[str, str]:
        """The link's custom parameters, quoted: Moodle splits them at “;”, and platforms expand “$”."""
        named = {"course": self.course.slug, "chapter": quote(self.chapter), "test": self.test}
        return {name: value for name, value in named.items() if value}

    @property
    def key(self) -> str:
        return urlencode(self.custom)


def offers_in(course: Course, school_class: SchoolClass) -> dict[str, list[Linkable]]:
    """What a teacher may link to, by heading. Chapters of the class's own grade come first."""
    release = published(course)
    tests = school_class.assignments.filter(course=course, kind=Kind.TEST, withdrawn=False).order_by("-opens")
    groups = {
        "Everything": [Linkable(course, course.title)],
        "Tests": [Linkable(course, test.title, test=test.pk) for test in tests],
    }
    counts = question_counts(release, for_a_test=False)
    for chapter in sorted(release.outline.chapters, key=lambda each: (each.grade != school_class.grade, each.grade)):
        if counts[chapter.id]:
            groups.setdefault(f"Grade {chapter.grade} chapters", []).append(Linkable(course, chapter.title, chapter.id))
    return {heading: offers for heading, offers in groups.items() if offers}


def signed_reply(context: Context, asked: DeepLinking, chosen: Sequence[Linkable], launch_url: str) -> str:
    settings: Any = asked.model_dump()
    reply = DeepLink(registration_of(context.platform), context.deployment, settings)
    message = reply.get_message_jwt([_resource(each, launch_url, graded=asked.accept_lineitem) for each in chosen])
    # The library writes a null for `data` that was never sent, and a nonce that holds the machine's network address.
    message = {name: value for name, value in message.items() if value is not None} | {"nonce": new_id()}
    return str(reply.encode_jwt(message))  # type: ignore[no-untyped-call]


def _resource(offer: Linkable, launch_url: str, *, graded: bool) -> DeepLinkResource:
    resource = DeepLinkResource().set_title(offer.title).set_url(launch_url).set_custom_params(offer.custom)
    if graded and (offer.chapter or offer.test):
        resource.set_lineitem(LineItem().set_score_maximum(_OUT_OF).set_label(offer.title).set_tag(offer.key))
    return resource
