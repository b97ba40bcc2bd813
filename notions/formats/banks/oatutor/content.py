"""The JSON files of an OATutor content folder. Keys that Cinq has no use for are passed over."""

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel


class _Entry(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class Credited(_Entry):
    """Each is written “address <name>”."""

    oer: str | None = ""
    license: str | None = ""
    variabilization: dict[str, list[str]] | None = None


class Lesson(_Entry):
    id: str
    name: str = ""
    topics: str = ""
    learning_objectives: dict[str, object] = {}


class CoursePlan(_Entry):
    course_name: str
    oer: str | None = Field("", alias="courseOER")
    license: str | None = Field("", alias="courseLicense")
    lessons: list[Lesson] = []


class Problem(Credited):
    title: str | None = ""
    body: str | None = ""
    lesson_id: str | None = ""


class Answered(Credited):
    problem_type: str = "TextBox"
    answer_type: str = "arithmetic"
    choices: list[str] | None = None


class Part(Answered):
    step_title: str | None = ""
    step_body: str | None = ""
    step_answer: list[str] = []


class Hint(Answered):
    """A scaffold is a hint with an answer."""

    title: str | None = ""
    text: str | None = ""
    hint_answer: list[str] | None = None
    sub_hints: "list[Hint] | None" = None
