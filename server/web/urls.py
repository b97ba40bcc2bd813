"""Every address that the server answers."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.defaults import page_not_found

from server.api.routes import api
from server.web.accounts.joining import apk, join, pair_a_phone, sign_up
from server.web.accounts.password_pages import SignIn
from server.web.shared import errors
from server.web.shared.language import choose_language, in_their_language
from server.web.tutor.reports.catch_up import for_tutor
from server.web.tutor.reports.today import overview

handler400, handler500 = errors.bad_request, errors.server_error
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
    path("app/", include("server.web.app.urls")),
    path("lms/", include("server.web.lms.urls")),
    path("play/", include("server.web.student.urls")),
    path("account/phone/", pair_a_phone, name="pair"),
    path("account/", include("server.web.accounts.urls")),
    path("classes/", include("server.web.tutor.urls")),
    path("school/", include("server.web.admin.urls")),
    path("studio/", include("server.web.studio.urls")),
    path("api/", api.urls),
    path("xapi/", include("server.web.xapi_endpoint")),
]
