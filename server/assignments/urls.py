from django.urls import path

from server.classes.access import class_page, show

_empty = class_page(lambda request, school_class: show(request, school_class, "classes/class", {}))

urlpatterns = [
    path("assignments/", _empty, name="assignments"),
    path("assignment/", _empty, name="assignment"),
]
