"""The images in the questions that a class's pages show."""

from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from server.classes.access import class_page
from server.classes.models import SchoolClass
from server.pages.images import image_response
from server.pages.roles import PageRequest
from server.traces.learners import live


@class_page
def media(request: PageRequest, school_class: SchoolClass) -> HttpResponseBase:
    slug = request.GET.get("course", "")
    course = get_object_or_404(school_class.courses.only("slug"), slug=slug if slug.isprintable() else "")
    if not (release := live(course)) or not (part := release.contents.media.get(request.GET.get("name", ""))):
        raise Http404
    return image_response(request, course.slug, part.digest)
