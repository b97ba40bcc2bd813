"""The web app's addresses."""

from django.urls import path

from server.web.app.files import app_file

app_name = "app"
urlpatterns = [
    path("files/<slug:digest>/<str:name>", app_file, name="file"),
]
