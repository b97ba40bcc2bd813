from typing import cast

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from server.accounts.models import Role, User
from server.reports.overview import class_states, course_states, latest_refusals


@login_required
def overview(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if user.role == Role.STUDENT:
        return render(request, "reports/use_the_app.html")
    shown = {"courses": course_states(user), "classes": class_states(user), "refusals": latest_refusals(user)}
    return render(request, "reports/overview.html", shown)
