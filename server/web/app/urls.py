"""The web app's addresses."""

from django.urls import path

from server.web.app import views
from server.web.app.files import app_file
from server.web.app.trouble import trouble

app_name = "app"
urlpatterns = [
    path("", views.page, name="page"),
    path("service-worker.js", views.service_worker),
    path("manifest.webmanifest", views.manifest),
    path("trouble/", trouble),
    path("files/<slug:digest>/<str:name>", app_file, name="file"),
]
