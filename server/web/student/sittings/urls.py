from django.urls import path

from server.web.student.sittings import views

urlpatterns = [
    path("start/", views.start, name="start"),
    path("sitting/", views.sitting, name="sitting"),  # ?sitting=, as the next three
    path("sitting/report/", views.report, name="report"),
    path("sitting/hand-in/", views.hand_in, name="hand_in"),
    path("sitting/follow/", views.follow, name="follow"),
    path("sitting/picture/", views.picture, name="picture"),  # ?release=&part=
]
