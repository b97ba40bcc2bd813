"""The chapter or the sitting of a stored record, in a form that the database can index, compare and group by."""

from typing import Any

from django.db.models import Func, TextField
from pydantic_core import to_json

_LONGEST = 100  # characters, since PostgreSQL refuses a long index entry


class _Key(Func):
    """Cut from the JSON as text, which cannot fail on any body. Two odd names may share a key."""

    # Constants are written out, since SQLite matches a query to an index by the expression's text.
    before: str
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        rest = f"substr(%(expressions)s, instr(%(expressions)s, {self.before}) + length({self.before}), {_LONGEST})"
        return self.as_sql(compiler, connection, template=f"""substr({rest}, 1, instr({rest} || '"', '"') - 1)""")

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        template = f"""left(split_part(split_part(%(expressions)s, {self.before}, 2), '"', 1), {_LONGEST})"""
        return self.as_sql(compiler, connection, template=template)


class ChapterKey(_Key):
    before = """'"chapter":"'"""


class SittingKey(_Key):
    before = """'"sitting":"'"""


def key_of(name: str) -> str:
    return to_json(name).decode().split('"')[1][:_LONGEST]
