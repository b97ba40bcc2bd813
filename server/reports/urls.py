from django.urls import path

from server.classes.access import class_page, show
from server.reports.media import media

_empty = class_page(lambda request, school_class: show(request, school_class, "classes/class", {}))

urlpatterns = [
    path("", _empty, name="mastery"),
    path("student/", _empty, name="student"),
    path("missed/", _empty, name="missed"),
    path("media/", media, name="media"),
]
