"""A draft of any shape as a list of text boxes, and back."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext
from pydantic import ValidationError

from notions.errors import Refused
from server.integrations.drafting.shapes import Shape
from server.web.studio.writing.text_input import tidy


class Box(NamedTuple):
    name: str
    label: str
    text: str
    longest: int


def fields_of(shape: Shape, typed: Mapping[str, Any]) -> list[Box]:
    """What was `typed` takes the place of the saved text."""
    return [box for box, _, _ in _boxes(shape.model_dump(), shape.model_json_schema(), typed)]


def filled_in(shape: Shape, typed: Mapping[str, Any]) -> Shape:
    body = shape.model_dump()
    for box, holder, key in _boxes(body, shape.model_json_schema(), typed):
        holder[key] = box.text
    try:
        return shape.model_validate(body)
    except ValidationError:
        raise Refused(
            gettext("One of the texts is too long. Shorten it, or accept the draft and go on in the editor.")
        ) from None


def _boxes(body: dict[str, Any], whole: dict[str, Any], typed: Mapping[str, Any]) -> Iterator[tuple[Box, Any, Any]]:
    """Each with the list or dict that holds its text, and its place there."""

    def under(holder: Any, schema: dict[str, Any], path: str) -> Iterator[tuple[Box, Any, Any]]:
        schema = whole["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
        parts = schema.get("properties") or dict.fromkeys(range(len(holder)), schema["items"])
        for key, part in parts.items():
            name = f"{path}-{key}"
            if not isinstance(holder[key], str):
                yield from under(holder[key], part, name)
            elif key != "quotation":
                yield Box(name, part["title"], tidy(typed.get(name, holder[key])), part["maxLength"]), holder, key

    return under(body, whole, "text")
