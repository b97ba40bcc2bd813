from django.urls import path

from server.web.tutor.assignments import editor, pages

urlpatterns = [
    path("assignments/", pages.assignments, name="assignments"),
    path("assignments/set/", editor.editor, name="set_assignment"),
    path("assignment/", pages.assignment, name="assignment"),
    path("assignment/act/", pages.act, name="act_on_assignment"),
]
