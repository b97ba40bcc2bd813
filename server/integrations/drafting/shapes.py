"""What each kind of draft holds. A shape is the schema that the model is sent, the check of its reply, and a form."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from server.integrations.drafting.models import Kind, ModelDraft

Short = Annotated[str, Field(max_length=200)]
Long = Annotated[str, Field(max_length=800)]


class Shape(BaseModel):
    """Whatever else a reply holds is ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class Quoting(Shape):
    quotation: Long


class Wrong(Shape):
    answer: Short = Field(title="Wrong choice")
    misconception: Long = Field(title="Its misconception")


class Sibling(Shape):
    question: Long = Field(title="Question")
    calculation: Short = Field(title="Calculation that gives the right answer, if any")
    answer: Short = Field(title="Right answer")
    wrong: list[Wrong] = Field(max_length=4)
    explanation: Long = Field(title="Explanation")
    hints: list[Annotated[Long, Field(title="Hint")]] = Field(max_length=3)


class FromLesson(Sibling, Quoting):
    notion: Short = Field(title="Notion that it tests")


class Variable(Shape):
    name: Short = Field(title="Variable")
    original: Short = Field(title="Its value in the original")
    values: Short = Field(title="Its values")


class _Varying(Shape):
    variables: list[Variable] = Field(max_length=6)
    condition: Short = Field(title="Condition, if any")


class WithVariables(Sibling, _Varying):
    pass


class Hints(Shape):
    hints: list[Annotated[Long, Field(title="Hint")]] = Field(max_length=3)


class Essential(Quoting):
    points: list[Annotated[Long, Field(title="Point")]] = Field(max_length=6)


class Tags(Quoting):
    teaches: list[Annotated[Short, Field(title="Notion that it teaches")]] = Field(max_length=4)
    needs: list[Annotated[Short, Field(title="Notion that it needs first")]] = Field(max_length=4)


SHAPES: dict[str, type[Shape]] = {
    Kind.QUESTION: FromLesson,
    Kind.ESSENTIAL: Essential,
    Kind.TAGS: Tags,
    Kind.HINTS: Hints,
    Kind.VARIABLES: WithVariables,
    Kind.SIBLING: Sibling,
}


def shape_of(draft: ModelDraft) -> Shape:
    return SHAPES[draft.kind].model_validate(draft.body)


def texts_of(value: object) -> list[str]:
    if isinstance(value, Shape):
        return [text for _, each in value for text in texts_of(each)]
    return [text for each in value for text in texts_of(each)] if isinstance(value, list) else [str(value)]
