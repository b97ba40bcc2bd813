"""The two messages between schools, and their checks."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from irt.fitting.calibration.pooling.shifts import FURTHEST
from notions.errors import Refused

Plain = dict[str, Any]
M = TypeVar("M", bound=BaseModel)

_MOST_CELLS = 200_000
_Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]  # PostgreSQL cannot store that character
_Sum = Annotated[int, Field(strict=True, ge=-(10**9), le=10**9)]
_Sums = Annotated[dict[_Name, tuple[_Sum, _Sum]], Field(max_length=_MOST_CELLS)]
_Shift = Annotated[float, Field(strict=True, ge=-FURTHEST, le=FURTHEST, allow_inf_nan=False)]


class SentTotals(BaseModel):
    """Every number has noise. The names are those of the published course, answered or not."""

    format: Literal[1]
    students: Annotated[int, Field(strict=True, ge=0, le=10**6)]
    chapters: _Sums
    items: _Sums


class OfferedPriors(BaseModel):
    format: Literal[1]
    shifts: Annotated[dict[_Name, _Shift], Field(max_length=_MOST_CELLS)]


def checked(kind: type[M], plain: object) -> M:
    try:
        return kind.model_validate(plain)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ascii(".".join(map(str, fault["loc"]))[:80])
        raise Refused(f"The shared calibration cannot be read, at {place}: {fault['msg']}.") from None
