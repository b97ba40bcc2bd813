"""A class's page about its LMS course."""

from datetime import UTC, datetime

from django.http import HttpResponse
from django.utils.translation import gettext

from server.classes.models import SchoolClass
from server.infra.jobs.queue import worker_is_running
from server.integrations.lms.models import Context
from server.integrations.lms.services import status
from server.integrations.lms.services.models import Roster, Service
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest
from server.web.tutor.access import address, class_page, show


@class_page
def lms(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    if not (context := Context.objects.filter(school_class=school_class).select_related("platform").first()):
        return show(request, school_class, "services/class", {})
    if request.method == "POST":
        return done(request, _act(context, request.POST.get("action")), address(school_class, "lms"))
    roster, columns = Roster.objects.filter(context=context).first(), status.columns_of(context)
    outages = {each.service: each for each in context.platform.outages.all()}
    shown = {
        "context": context,
        "columns": columns,
        "outage": outages.get(Service.GRADES) if any(column.waiting for column in columns) else None,
        "replaced": status.replaced_in(context).count(),
        "roster": outages.get(Service.ROSTER, roster),
        "read": datetime.fromtimestamp(roster.read, UTC) if roster and roster.read else None,
        "outsiders": school_class.students.exclude(identities__issuer=context.platform.issuer),
        "worker": worker_is_running(),
    }
    return show(request, school_class, "services/class", shown)


def _act(context: Context, action: str | None) -> str:
    if action == "keep":
        status.settle_replaced(context, overwrite=False)
        return gettext("The LMS keeps its own grades.")
    if action == "overwrite":
        status.settle_replaced(context, overwrite=True)
    status.try_now(context)
    return gettext("Cinq will try within a minute. Reload this page to see how it went.")
