"""TOML files, checked against a pydantic model with faults in plain words."""

import tomllib
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from notions.errors import Refused
from notions.formats.faults import BadFile
from notions.plain import folded

ANY_CASE = BeforeValidator(lambda word: folded(word) if isinstance(word, str) else word)


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = " Put text with a backslash in 'single quotes'." if "\\" in str(error) else ""
        raise BadFile(f"{path}: is not valid TOML: {error}.{hint}") from error
    except (RecursionError, ValueError) as error:
        raise BadFile(f"{path}: is not valid TOML: a value is too long or nested too deeply.") from error


class Section(BaseModel):
    """A table of a TOML file. A key that it does not know is a fault, since it is usually a misspelling."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    @classmethod
    def read(cls, table: object) -> Self:
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            raise Refused(
                " ".join(_cause(fault["loc"], fault["type"], fault["msg"]) for fault in error.errors())
            ) from None


def _cause(location: tuple[int | str, ...], kind: str, message: str) -> str:
    key = " ".join(str(step + 1) if isinstance(step, int) else step for step in location)
    if kind == "missing":
        return f"“{key}” is missing."
    if kind == "extra_forbidden":
        return f"“{key}” is not a known key."
    if kind == "model_type":
        return f"“{key or 'question'}” must be a table, written as {{ key = value }}."
    return f"“{key}”: {message[0].lower()}{message[1:]}."
