"""How a phone learns that a student has been erased."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Router
from pydantic import BaseModel, Field

from server.accounts import ledger
from server.accounts.tokens import hashed

router = Router(tags=["privacy"])


class Erased(BaseModel):
    detail: str = "This student has been erased."
    erased: str = Field(description="The student's id. The device must delete all that it holds on them.")


class Students(BaseModel):
    students: list[UUID] = Field(max_length=200)


class ErasedStudents(BaseModel):
    erased: list[str]


@router.post("/erased", auth=None)
def erased(request: HttpRequest, asked: Students) -> ErasedStudents:
    """Which of these students have been erased. It serves the profiles on a device that have no token to sync with."""
    # Only a random id shows that the asker has held the profile: an imported student's can be worked out from a name.
    return ErasedStudents(erased=[each.hex for each in asked.students if each.version == 4 and ledger.is_erased(each)])


def unknown_token(request: HttpRequest, _: object) -> HttpResponse:
    token = request.headers.get("Authorization", "").partition(" ")[2]
    if student := ledger.erased_holder(hashed(token)):
        return JsonResponse(Erased(erased=student).model_dump(), status=410)
    return JsonResponse({"detail": "Unauthorized"}, status=401)
