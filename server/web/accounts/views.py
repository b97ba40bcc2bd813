from http import HTTPStatus
from typing import Any

from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator

from server.accounts.signing_in import lacks_admin
from server.accounts.throttling import Throttled
from server.web.shared.language import in_their_language


@method_decorator(in_their_language, name="dispatch")
class SignIn(LoginView):
    redirect_authenticated_user = True
    extra_context = {"lacks_admin": lacks_admin}

    def post(self, request: HttpRequest, *arguments: Any, **named: Any) -> HttpResponse:
        try:
            return super().post(request, *arguments, **named)
        except Throttled as error:
            form = self.get_form_class()(request, initial={"username": request.POST.get("username")})
            return self.render_to_response(
                self.get_context_data(form=form, throttled=error),
                status=HTTPStatus.TOO_MANY_REQUESTS,
                headers={"Retry-After": error.seconds},
            )
