"""What the home screen shows. It is kept, so that the first frame can be drawn before the engine has loaded."""

from dataclasses import asdict, dataclass
from typing import TypedDict

from mobile_app.store import Store


class TaskCard(TypedDict):
    """An assignment or a test, in words."""

    id: str
    course: str
    is_test: bool
    title: str
    extent: str
    status: str
    to_do: bool
    worth_a_look: bool  # though it is not to do now
    begun_elsewhere: bool
    left: list[str]  # chapters
    next_title: str  # of the first of them


@dataclass(frozen=True)
class Glance:
    title: str  # of the course
    newcomer: bool  # has answered nothing
    next_chapter: str  # empty if the course has no questions
    next_title: str
    next_grade: int
    next_reason: str
    due: int  # notions
    due_titles: list[str]  # of the faintest few
    tasks: list[TaskCard]  # the most pressing first


def kept_glance(store: Store, course: str) -> Glance | None:
    kept = store.get(f"glance {course}")
    return Glance(**kept) if kept and kept.keys() == Glance.__dataclass_fields__.keys() else None


def keep_glance(store: Store, course: str, glance: Glance) -> None:
    store.set(f"glance {course}", asdict(glance))
