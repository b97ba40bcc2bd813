from django.urls import path

from server.studio.access import show, studio_page

_empty = studio_page(lambda request, course: show(request, course, "course", {}))

urlpatterns = [
    path("graph/", _empty, name="graph"),
    path("suggestions/", _empty, name="suggestions"),
]
