from django.urls import path

from server.warning import pages

urlpatterns = [
    path("warnings/", pages.warnings, name="warnings"),
    path("warnings/student/", pages.warning, name="warning"),
]
