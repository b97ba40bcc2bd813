"""What is left to do once a new course has its material: tags, a try, and giving it to a class."""

from statistics import mode

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext

from notions.errors import Refused
from server.accounts.models import Role
from server.classes import editing
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.releases import preparing
from server.releases.publishing import publish_draft
from server.releases.snapshot import snapshot
from server.web.shared.params import ticked
from server.web.shared.replies import done, status_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page

_STEP = 2.0  # seconds of checking in one request


@studio_page
def next_steps(request: PageRequest, course: Course) -> HttpResponse:
    classes = SchoolClass.objects.visible_to(request.user).current()
    if request.method != "POST":
        return _page(request, course, classes)
    draft = snapshot(course)
    if left := preparing.prepare(draft, _STEP):
        return _page(request, course, classes, done=len(draft.stamps) - left, of=len(draft.stamps))
    try:
        publish_draft(draft)
        given = list(ticked(classes, request.POST, "class"))
        if request.user.role == Role.ADMIN and (name := request.POST.get("new_class", "").strip()):
            given.append(editing.create(name, mode(each.grade for each in draft.frame.chapters), [course], []))
    except Refused as refusal:
        return _page(request, course, classes, status_of(refusal), faults=str(refusal).splitlines())
    course.classes.add(*given)
    if not given:
        return done(
            request, gettext("Published. An admin or a tutor now gives it to a class."), address(course, "publish")
        )
    names = ", ".join(each.name for each in given)
    words = gettext("%(title)s is published, and given to %(names)s.") % {"title": course.title, "names": names}
    return done(request, words, reverse("classes:students", args=[given[-1].pk]))


def _page(
    request: PageRequest, course: Course, classes: QuerySet[SchoolClass], status: int = 200, **shown: object
) -> HttpResponse:
    asked = course.questions.filter(chapter=OuterRef("key"), draft__reserved=False)
    chapters = list(course.chapters.annotate(has_quiz=Exists(asked)).values("key", "title", "expected", "has_quiz"))
    shown |= {
        "chapters": chapters,
        "untagged": sum(not each["expected"] for each in chapters),
        "without_quiz": [each for each in chapters if not each["has_quiz"]],
        "classes": editing.distinct_names(classes.order_by("key")).items(),
        "ticked": list(ticked(classes, request.POST, "class").values_list("pk", flat=True)),
    }
    return show(request, course, "importing/next_steps", shown, status)
