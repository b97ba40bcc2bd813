from django.urls import path

from server.web.tutor.warnings import pages

urlpatterns = [
    path("warnings/", pages.warnings, name="warnings"),
    path("warnings/student/", pages.warning, name="warning"),
]
