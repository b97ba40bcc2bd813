"""The parts of a school's use that are counted apart."""

from typing import NamedTuple

EVERY_COURSE = ""
PERIODS = {7: "Last 7 days", 30: "Last 30 days", 0: "All that is kept"}
WEEKS = 12  # in the chart of visits
ESSENTIAL = 0  # its rank
MINUTES_BETWEEN_VISITS = 30


class Scope(NamedTuple):
    origin: str  # of the students
    course: str
    days: int  # one of `PERIODS`

    def __str__(self) -> str:
        return f"{self.origin}/{self.course}/{self.days}"
