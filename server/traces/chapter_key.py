"""The chapter of a stored record, in a form that the database can index."""

from typing import Any

from django.db.models import Func, TextField
from pydantic_core import to_json

_LONGEST = 100  # characters, since PostgreSQL refuses a long index entry
_BEFORE = """'"chapter":"'"""


class ChapterKey(Func):
    """Cut from the JSON as text, which cannot fail on any body. Two chapters may share a key."""

    # Constants are written out, since SQLite matches a query to an index by the expression's text.
    _rest = f"substr(%(expressions)s, instr(%(expressions)s, {_BEFORE}) + length({_BEFORE}), {_LONGEST})"
    template = f"""substr({_rest}, 1, instr({_rest} || '"', '"') - 1)"""
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        template = f"""left(split_part(split_part(%(expressions)s, {_BEFORE}, 2), '"', 1), {_LONGEST})"""
        return self.as_sql(compiler, connection, template=template)


def key_of(chapter: str) -> str:
    return to_json(chapter).decode().split('"')[1][:_LONGEST]
