from typing import Annotated

from django.contrib.auth import authenticate
from django.http import HttpRequest
from ninja import Router, Status
from ninja.errors import HttpError
from ninja.security import HttpBearer
from pydantic import BaseModel, Field

from server.accounts.known_devices import with_pass
from server.accounts.models import Device, Role, User
from server.accounts.people import Reason, change_password, confirm_password
from server.accounts.reset_codes import use_code
from server.accounts.throttling import address_of
from server.accounts.tokens import device_with, issue_token

router = Router(tags=["accounts"])

Typed = Annotated[str, Field(max_length=400, pattern=r"^[^\x00]*$")]
Password = Annotated[str, Field(max_length=1000)]


class DeviceRequest(HttpRequest):
    auth: Device


class DeviceAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Device | None:
        return device_with(token)


class Problem(BaseModel):
    detail: str


class Declination(Problem):
    reason: Reason


DECLINED = {400: Declination | Problem, 429: Problem}


class FromDevice(BaseModel):
    known: str = Field("", max_length=4000, description="What the last sign-in on this device returned as `known`.")


class Credentials(FromDevice):
    username: Typed
    password: Password


class Reset(Credentials):
    reset_code: Typed


class PasswordChange(BaseModel):
    password: Password
    new_password: Password


class SignedIn(BaseModel):
    token: str = Field(description="Send it as `Authorization: Bearer …`.")
    student: str = Field(description="An id that stays the same if the name or the server's address changes.")
    name: str
    known: str = Field(description="Keep it, even after a sign-out. With it, others' wrong tries never cause a wait.")


@router.post("/sign-in", auth=None, response={200: SignedIn, 401: Problem, 403: Problem, 429: Problem})
def sign_in(request: HttpRequest, credentials: Credentials) -> SignedIn:
    """Gives this device a token of its own. After too many failures, `Retry-After` says how long to wait."""
    user = authenticate(request, username=credentials.username, password=credentials.password, known=credentials.known)
    if user is None:
        raise HttpError(401, "That username and password do not match.")
    if user.role != Role.STUDENT:
        raise HttpError(403, "The app is for students. Staff sign in with a browser.")
    return signed_in(user, credentials)


def signed_in(student: User, device: FromDevice) -> SignedIn:
    known = with_pass(device.known, student)
    return SignedIn(token=issue_token(student), student=student.public_id.hex, name=student.name, known=known)


@router.post("/reset-password", auth=None, response={200: SignedIn, **DECLINED})
def reset_password(request: HttpRequest, reset: Reset) -> SignedIn:
    """Uses up a tutor's code to make `password` the student's own. Signs this device in, and every other out."""
    return signed_in(
        use_code(reset.username, reset.reset_code, reset.password, address_of(request), reset.known), reset
    )


@router.post("/change-password", response={204: None, 401: Problem, **DECLINED})
def change_own_password(request: DeviceRequest, change: PasswordChange) -> Status[None]:
    """Signs out every device but this one."""
    confirm_password(request, request.auth.user, change.password)
    change_password(request.auth.user, change.new_password, keeping=request.auth)
    return Status(204, None)


@router.post("/sign-out", response={204: None, 401: Problem})
def sign_out(request: DeviceRequest) -> Status[None]:
    """Revokes this device's token."""
    request.auth.delete()
    return Status(204, None)
