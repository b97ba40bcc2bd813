from django.urls import path

from server.studio.access import show, studio_page
from server.studio.writing import images

_empty = studio_page(lambda request, course: show(request, course, "course", {}))

urlpatterns = [
    path("questions/", _empty, name="questions"),
    path("question/", _empty, name="question"),
    path("lessons/", _empty, name="lessons"),
    path("settings/", _empty, name="settings"),
    path("media/", images.media, name="media"),
]
