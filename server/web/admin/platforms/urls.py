from django.urls import path

from server.web.admin.platforms import pages

urlpatterns = [
    path("platforms/", pages.platforms, name="platforms"),
    path("platforms/platform/", pages.platform, name="platform"),
    path("platforms/readmit/", pages.readmit, name="readmit"),
]
