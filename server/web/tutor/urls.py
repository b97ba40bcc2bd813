"""The addresses of a tutor's pages. A student, a course or an assignment travels in the query."""

from django.urls import include, path

from server.web.tutor.classes import listing

app_name = "classes"
urlpatterns = [
    path("", listing.classes, name="classes"),
    *(
        path("<int:school_class>/", include(f"server.web.tutor.{part}.urls"))
        for part in ("reports", "assignments", "outcomes", "warnings", "classes")
    ),
]
