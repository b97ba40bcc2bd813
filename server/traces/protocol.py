"""The messages of a sync."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from notions.advice.planning.plan import LearnedPlan
from notions.course.content import GRADES
from notions.learner.assignment import Assignment
from server.traces.ids import RECORD_ID

MOST_RECORDS = 5000  # in one request, and in one reply

_Slug = Annotated[str, Field(max_length=50)]
_Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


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
    records: list[Any] = Field([], max_length=MOST_RECORDS, description="New records. Each is judged on its own.")
    resent: list[Any] = Field(
        [], max_length=MOST_RECORDS, description="Records that a server once stored. Their times are already fixed."
    )
    grade: int | None = Field(None, ge=GRADES[0], le=GRADES[-1], description="Chosen by a student in no class.")
    releases: dict[_Slug, _Digest] | None = Field(
        None, max_length=1000, description="For each course on the device, the digest of the manifest that it uses."
    )


class Verdict(BaseModel):
    status: Literal["stored", "already_had", "refused"]
    reason: str | None = None


class Offer(BaseModel):
    course: str
    title: str
    release: str = Field(description="The digest of the live manifest.")
    size: int = Field(description="Of the whole release, in bytes.")


class SyncReply(BaseModel):
    verdicts: list[Verdict] = Field(description="One for each of `records`, then one for each of `resent`.")
    records: list[dict[str, Any]] = Field(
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
