"""The messages of a sync."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, GetJsonSchemaHandler, TypeAdapter

from notions.advice.planning.plan import LearnedPlan
from notions.course.content import GRADES
from notions.learner.assignment import Assignment
from notions.learner.records import FromDevice, Record
from server.traces.ids import RECORD_ID

MOST_RECORDS = 5000  # in one request, and in one reply

_MOST_COURSES = 1000
_Slug = Annotated[str, Field(max_length=50)]
_Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


@dataclass(frozen=True)
class Expiry:
    """Tells a device to delete the records with those `ids`."""

    id: str
    ids: tuple[str, ...]
    kind: Literal["expiry"] = "expiry"


@dataclass(frozen=True)
class _OneOf:
    """Puts these kinds in the schema without checking for them, since a bad record must hold up no other."""

    kinds: Any

    def __get_pydantic_json_schema__(self, _: object, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        union: Any = Annotated[self.kinds, Field(discriminator="kind")]
        kinds = handler(TypeAdapter(union).core_schema)
        for kind in kinds["oneOf"]:  # or the enum `Problem` and the error of that name would be taken for one another
            fields = handler.resolve_ref_schema(kind)["properties"]
            fields |= {name: handler.resolve_ref_schema(field) for name, field in fields.items() if name == "problem"}
        return kinds | {"type": "object", "required": ["kind"], "properties": {"id": {"pattern": f"^{RECORD_ID}$"}}}


_Sent = Annotated[Any, _OneOf(FromDevice)]
_Logged = Annotated[Any, _OneOf(Record | Expiry)]


def _few_courses(releases: object) -> object:
    """Pydantic would look for a fault in each entry before it counted them."""
    if isinstance(releases, dict) and len(releases) > _MOST_COURSES:
        raise ValueError(f"must name at most {_MOST_COURSES} courses")
    return releases


class Cursor(BaseModel):
    """The last record that a device has had from the server."""

    number: int = Field(ge=1, lt=2**31)
    id: str = Field(pattern=f"^{RECORD_ID}$")
    received: float = Field(0.0, allow_inf_nan=False, description="When the server stored it. 0: not known.")


class LastSync(BaseModel):
    """Lets the server date records rightly although the device's clock has been set since they were made."""

    time: float = Field(allow_inf_nan=False, description="The server's, in the last reply that left nothing unsent.")
    clock: float = Field(allow_inf_nan=False, description="The device's, at that moment.")
    records: int = Field(0, ge=0, description="How many of the first `records` are known to be by that same clock.")


class SyncRequest(BaseModel):
    clock: float = Field(allow_inf_nan=False, description="The device's time as it sends, in seconds since 1970.")
    install: str | None = Field(
        None, pattern=f"^{RECORD_ID}$", description="Stays the same through sign-ins on a device."
    )
    last_sync: LastSync | None = None
    cursor: Cursor | None = None
    records: list[_Sent] = Field([], max_length=MOST_RECORDS, description="New records. Each is judged on its own.")
    resent: list[_Logged] = Field(
        [], max_length=MOST_RECORDS, description="Records that a server once stored. Their times are already fixed."
    )
    grade: int | None = Field(None, ge=GRADES[0], le=GRADES[-1], description="Chosen by a student in no class.")
    can_wait: bool = Field(False, description="The device knows the verdict `waiting`.")
    releases: Annotated[dict[_Slug, _Digest] | None, BeforeValidator(_few_courses)] = Field(
        None, description="For each course on the device, the digest of the manifest that it uses."
    )


class Verdict(BaseModel):
    status: Literal["stored", "already_had", "refused", "waiting"]
    reason: str | None = None


class Offer(BaseModel):
    course: str
    title: str
    release: str = Field(description="The digest of the live manifest.")
    size: int = Field(description="Of the whole release, in bytes.")


class SyncReply(BaseModel):
    verdicts: list[Verdict] = Field(description="One for each of `records`, then one for each of `resent`.")
    records: list[_Logged] = Field(
        description="The student's records past the cursor, but for those just stored as they were sent. "
        "One of the kind `expiry` lists the `ids` of records that the device must delete."
    )
    cursor: Cursor | None
    more: bool = Field(description="More records follow the new cursor.")
    restored: bool = Field(description="The server does not know the cursor: send every record again.")
    courses: list[Offer]
    assignments: list[Assignment] = Field([], description="All that the student has now: they replace the last list.")
    sealed_tests: list[Assignment] = Field(
        [], description="Taken only on the server's pages. They come apart, since an older app would start them."
    )
    plans: list[LearnedPlan] = Field([], description="At most one for each course: they replace the last list.")
    surveys: dict[str, str] = Field({}, description="For each course that has a survey open, its id.")
    grade: int | None
    time: float
