"""A tutor's classes, and making a new one."""

from django.http import HttpResponse
from django.shortcuts import render

from server.accounts.models import Role
from server.pages.roles import PageRequest, only_for


@only_for(Role.TUTOR, Role.ADMIN)
def classes(request: PageRequest) -> HttpResponse:
    return render(request, "base.html")
