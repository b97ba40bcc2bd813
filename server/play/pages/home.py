"""A student's courses, and the first page of each."""

from django.http import HttpResponse
from django.shortcuts import render

from server.pages.roles import PageRequest
from server.play.access import Study, for_students, in_course


@for_students
def courses(request: PageRequest) -> HttpResponse:
    return render(request, "play/base.html")


@in_course
def course(request: PageRequest, study: Study) -> HttpResponse:
    return render(request, "play/base.html")
