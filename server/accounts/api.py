from django.contrib.auth import authenticate
from django.http import HttpRequest
from ninja import Router, Status
from ninja.errors import HttpError
from ninja.security import HttpBearer
from pydantic import BaseModel, Field

from server.accounts.models import Device, Role
from server.accounts.tokens import device_with, issue_token

router = Router(tags=["accounts"])


class DeviceRequest(HttpRequest):
    auth: Device


class DeviceAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Device | None:
        return device_with(token)


class Problem(BaseModel):
    detail: str


class Credentials(BaseModel):
    username: str = Field(max_length=200, pattern=r"^[^\x00]*$")
    password: str = Field(max_length=1000)


class SignedIn(BaseModel):
    token: str = Field(description="Send it as `Authorization: Bearer …`.")
    student: str = Field(description="An id that stays the same if the name or the server's address changes.")
    name: str


@router.post("/sign-in", auth=None, response={200: SignedIn, 401: Problem, 403: Problem, 429: Problem})
def sign_in(request: HttpRequest, credentials: Credentials) -> SignedIn:
    """Gives this device a token of its own. After too many failures, `Retry-After` says how long to wait."""
    user = authenticate(request, username=credentials.username, password=credentials.password)
    if user is None:
        raise HttpError(401, "That username and password do not match.")
    if user.role != Role.STUDENT:
        raise HttpError(403, "The app is for students. Staff sign in with a browser.")
    return SignedIn(token=issue_token(user), student=user.public_id.hex, name=user.name)


@router.post("/sign-out", response={204: None, 401: Problem})
def sign_out(request: DeviceRequest) -> Status[None]:
    """Revokes this device's token."""
    request.auth.delete()
    return Status(204, None)
