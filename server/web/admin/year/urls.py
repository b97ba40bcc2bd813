from django.urls import path

from server.web.admin.year import views

urlpatterns = [
    path("year-end/", views.end_year, name="year_end"),
    path("year-end/leavers/", views.leavers, name="leavers"),
]
