from django.urls import path

from server.classes.access import class_page, show

_empty = class_page(lambda request, school_class: show(request, school_class, "classes/class", {}))

urlpatterns = [
    path("students/", _empty, name="students"),
    path("settings/", _empty, name="settings"),
]
