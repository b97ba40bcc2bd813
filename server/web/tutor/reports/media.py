"""The images in the questions that a class's pages show."""

from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from server.classes.models import SchoolClass
from server.traces.learners import live
from server.web.shared.media import media_response
from server.web.shared.roles import PageRequest
from server.web.tutor.access import class_page


@class_page
def media(request: PageRequest, school_class: SchoolClass) -> HttpResponseBase:
    slug = request.GET.get("course", "")
    course = get_object_or_404(school_class.courses.only("slug"), slug=slug if slug.isprintable() else "")
    for release in filter(None, [live(course), live(course, sealed=True)]):
        if part := release.contents.media.get(request.GET.get("name", "")):
            return media_response(request, course.slug, part.digest)
    raise Http404
