"""Every address that the server answers."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.defaults import page_not_found

from server.accounts.views import SignIn
from server.api import api
from server.joining.views import apk, join, sign_up
from server.lms.pairing.page import pair_a_phone
from server.pages.language import choose_language, in_their_language
from server.reports.pages.steps import for_tutor
from server.reports.pages.today import overview

handler404 = in_their_language(page_not_found)
urlpatterns = [
    path("", overview, name="overview"),
    path("catch-up/", for_tutor, name="catch_up"),
    path("sign-in/", SignIn.as_view(), name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("join/", join, name="join"),
    path("join/class/", sign_up, name="sign_up"),
    path("join/app/cinq.apk", apk, name="apk"),
    path("language/", choose_language, name="language"),
    path("lms/", include("server.lms.urls")),
    path("play/", include("server.play.urls")),
    path("account/phone/", pair_a_phone, name="pair"),
    path("account/", include("server.accounts.urls")),
    path("classes/", include("server.classes.urls")),
    path("school/", include("server.school.urls")),
    path("studio/", include("server.studio.urls")),
    path("api/", api.urls),
]
