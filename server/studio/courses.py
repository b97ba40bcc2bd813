"""The list of a person's courses, and making a new one."""

from django.http import HttpResponse
from django.shortcuts import render

from server.accounts.models import Role
from server.courses.models import Course
from server.pages.roles import PageRequest, only_for


@only_for(Role.EXPERT, Role.ADMIN)
def courses(request: PageRequest) -> HttpResponse:
    return render(request, "studio/courses.html", {"courses": Course.objects.edited_by(request.user).order_by("title")})
