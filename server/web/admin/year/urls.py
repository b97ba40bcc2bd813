from django.urls import path

from server.web.admin.year import views

urlpatterns = [
    path("year-end/", views.year_end, name="year_end"),
    path("year-end/leavers/", views.leavers, name="leavers"),
]
