from django.urls import path

from server.studio.access import show, studio_page

_empty = studio_page(lambda request, course: show(request, course, "course", {}))

urlpatterns = [
    path("publish/", _empty, name="publish"),
]
