"""A question written field by field, for what the short form of a course folder cannot say."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field

from notions.course.question import Difficulty, Kind, Order, Question
from notions.errors import Refused
from notions.formats.folder.toml_file import Section
from notions.formats.question_rules import faults_of
from notions.formats.variants.making import with_variants
from notions.plain import converter

# Above the limit for publishing, since being too long may be why a question is unfinished.
_Text = Annotated[str, Field(max_length=100_000)]
_MOST_CHOICES = 200


class _Exact(Section):
    model_config = ConfigDict(str_strip_whitespace=False)


class _Choice(_Exact):
    text: _Text
    correct: bool = False
    feedback: _Text = ""
    match: _Text = ""
    pinned: bool = False


class _Marking(_Exact):
    form: _Text = ""
    unit: _Text = ""
    unit_required: bool = False
    case: bool | None = None


class _Step(_Exact):
    text: _Text
    asks: "_Inner | None" = None


class _Question(_Exact):
    id: str
    verbatim: bool = False
    unfinished: bool = False
    kind: Kind
    text: _Text
    choices: list[_Choice] = Field(max_length=_MOST_CHOICES)
    explanation: _Text = ""
    tolerance: float = Field(0.0, allow_inf_nan=False)
    difficulty: Difficulty = "medium"
    notions: list[str] = []
    reserved: bool = False
    sealed: bool = False
    order: Order = "shuffled"
    marking: _Marking = _Marking()
    gaps: "list[_Inner]" = Field([], max_length=_MOST_CHOICES)
    passage: _Text = ""
    after: str = ""
    hints: list[_Text] = []
    steps: list[_Step] = []
    variables: _Text = ""


class _Inner(_Question):
    """A gap, or what a step asks."""

    chapter: str = ""


_Question.model_rebuild()


def is_verbatim(table: object) -> bool:
    return isinstance(table, dict) and ("verbatim" in table or "unfinished" in table)


def read_verbatim(table: object, chapter: str, language: str = "en") -> tuple[Question, bool]:
    """The question, and whether it is marked as unfinished, which lets it have faults."""
    source = _Question.read(table)
    question = converter.structure(source.model_dump() | {"chapter": chapter}, Question)
    question = with_variants(question, source.variables, language)
    if not source.unfinished and (faults := faults_of(question)):
        raise Refused(" ".join(faults))
    return question, source.unfinished


def verbatim_table(question: Question, *, unfinished: bool) -> dict[str, Any]:
    fields: dict[str, Any] = converter.unstructure(question.as_written)
    fields |= {"variables": question.variables} if question.variables else {}
    del fields["chapter"]
    return {"id": question.id, "unfinished" if unfinished else "verbatim": True} | fields
