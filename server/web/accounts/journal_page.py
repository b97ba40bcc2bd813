"""The log of what staff did. An admin reads all of it, and anyone else their own part."""

from datetime import timedelta

from django.contrib import messages
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext

from notions.errors import Refused
from notions.learner.records import SittingEnd
from server.accounts.models import Role, StaffAction, User
from server.accounts.signing_in import lacks_admin
from server.classes.models import SchoolClass, Stay
from server.courses.editing import check_tags, editing
from server.courses.models import Course
from server.infra.row_changes import Change, Overtaken, take_back
from server.infra.sql import batches
from server.web.shared.params import chosen, page_of
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for

_OWN_UNDO = timedelta(days=1)  # later, a student whom it gives back may be another tutor's


@only_for(Role.TUTOR, Role.EXPERT, Role.ADMIN)
def journal(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        return _undo(request)
    lines = StaffAction.objects.all() if request.user.role == Role.ADMIN else request.user.actions.all()
    page = page_of(request, lines.select_related("by").defer("changes").order_by("-pk"))
    classes = dict(SchoolClass.objects.filter(pk__in=[each.school_class for each in page]).values_list("pk", "name"))
    undoable = set(_undoable_by(request.user).filter(pk__in=[each.pk for each in page]).values_list("pk", flat=True))
    rows = [(each, classes.get(each.school_class or 0, each.course), each.pk in undoable) for each in page]
    return render(request, "accounts/journal.html", {"page": page, "rows": rows})


def _undoable_by(user: User) -> QuerySet[StaffAction]:
    lines = StaffAction.objects.filter(changes__isnull=False)
    if user.role == Role.ADMIN:
        return lines
    own = lines.filter(by=user, time__gt=timezone.now() - _OWN_UNDO)
    in_class = own.filter(school_class__in=SchoolClass.objects.visible_to(user).values("pk"))
    return in_class | own.filter(course__in=Course.objects.edited_by(user).values("slug"))


def _undo(request: PageRequest) -> HttpResponse:
    back = request.POST.get("next", "")
    back = back if url_has_allowed_host_and_scheme(back, None) and back[0] == "/" else reverse("journal")
    try:
        with transaction.atomic():
            line = chosen(_undoable_by(request.user).select_for_update(), request.POST, "step")
            _check_no_work_rests_on(line.changes or [])
            take_back(line.changes or [])
            for course in Course.objects.filter(slug=line.course):
                with editing(course):
                    check_tags(course)
            if lacks_admin() and request.user.role == Role.ADMIN:
                raise Refused(gettext("That would leave the school with no admin."))
            line.changes = None
            line.save(update_fields=["changes"])
    except Refused as error:
        messages.error(request, str(error))
        return redirect(back)
    return done(request, gettext("Undone: %(words)s") % {"words": line.words}, back)


def _check_no_work_rests_on(changes: list[Change]) -> None:
    """Without a student's stay in a class, what they finished there would vanish from its results."""
    begun = [pk for label, pk, was, _ in changes if label == Stay._meta.label and was is None]
    worked_in = Stay.objects.filter(student__records__kind=SittingEnd.kind, student__records__time__gte=F("joined"))
    if any(worked_in.filter(pk__in=some).exists() for some in batches(begun)):
        raise Overtaken
