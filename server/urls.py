"""Every address that the server answers."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path

from server.accounts.views import SignIn
from server.api import api
from server.joining.views import apk, join
from server.reports.views import overview

urlpatterns = [
    path("", overview, name="overview"),
    path("sign-in/", SignIn.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("join/", join, name="join"),
    path("join/app/cinq.apk", apk, name="apk"),
    path("classes/", include("server.classes.urls")),
    path("school/", include("server.school.urls")),
    path("studio/", include("server.studio.urls")),
    path("api/", api.urls),
]
