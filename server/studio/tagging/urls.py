from django.urls import path

from server.studio.access import show, studio_page

_empty = studio_page(lambda request, course: show(request, course, "course", {}))

urlpatterns = [
    path("", _empty, name="chapters"),
    path("chapter/", _empty, name="chapter"),
    path("notions/", _empty, name="notions"),
]
