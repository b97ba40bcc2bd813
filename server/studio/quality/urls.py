from django.urls import path

from server.studio.access import show, studio_page

_empty = studio_page(lambda request, course: show(request, course, "course", {}))

urlpatterns = [
    path("quality/", _empty, name="quality"),
    path("quality/question/", _empty, name="question_quality"),
]
