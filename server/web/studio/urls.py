"""The studio's addresses. An id may hold any character, so it travels in the query: `?chapter=`, `?question=`."""

from django.urls import include, path

from server.web.studio import courses

app_name = "studio"
urlpatterns = [
    path("", courses.courses, name="courses"),
    *(
        path("<slug:course>/", include(f"server.web.studio.{part}.urls"))
        for part in ("tagging", "mapping", "writing", "importing", "publishing", "quality")
    ),
]
