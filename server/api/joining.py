from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from server.api.accounts import DECLINED, Credentials, DeviceRequest, Problem, SignedIn, Typed, signed_in
from server.classes import signing_up

router = Router(tags=["accounts"])


class ClassCode(BaseModel):
    class_code: Typed


class Newcomer(Credentials, ClassCode):
    name: Typed = Field("", description="As tutors will see it. By default, the username.")


class Joined(BaseModel):
    name: str = Field(description="The class's.")


@router.post("/sign-up", auth=None, response={200: SignedIn, **DECLINED})
def sign_up(request: HttpRequest, asked: Newcomer) -> SignedIn:
    """Makes an account in the class with that code, and signs it in. An account with that password just joins."""
    student, _class = signing_up.sign_up(
        request, asked.class_code, asked.username, asked.password, asked.name, asked.known
    )
    return signed_in(student, asked)


@router.post("/join-class", response={200: Joined, 401: Problem, **DECLINED})
def join_class(request: DeviceRequest, asked: ClassCode) -> Joined:
    """Adds this device's student to the class with that code."""
    return Joined(name=signing_up.join_class(request, asked.class_code, request.auth.user).name)
