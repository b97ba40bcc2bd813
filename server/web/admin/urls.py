"""The addresses of an admin's pages."""

from django.urls import include, path

app_name = "school"
urlpatterns = [
    path("", include(f"server.web.admin.{part}.urls"))
    for part in ("fitting", "planning", "people", "year", "platforms", "record_store")
]
