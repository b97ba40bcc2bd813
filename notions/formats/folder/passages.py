"""`[[passage]]` tables: a text or figure that is written once, and that questions of the same file name."""

from typing import Any

from notions.errors import Refused
from notions.formats.folder.toml_file import Section


class _Passage(Section):
    id: str
    text: str


def read_passages(tables: object) -> dict[str, str]:
    if not isinstance(tables, list):
        raise Refused("“passage” is out of place. Start each passage with [[passage]].")
    passages: dict[str, str] = {}
    for passage in map(_Passage.read, tables):
        if passage.id in passages:
            raise Refused(f"two passages have the id “{passage.id[:80]}”.")
        passages[passage.id] = passage.text
    return passages


def with_passage(table: object, passages: dict[str, str]) -> object:
    """The question's table, with the text of its passage in place of the id."""
    if not isinstance(table, dict) or not isinstance(id := table.get("passage"), str):
        return table
    if id not in passages:
        raise Refused(f"no [[passage]] of this file has the id “{id[:80]}”.")
    return table | {"passage": passages[id]}


def headed_tables(questions: list[dict[str, Any]]) -> list[tuple[str, dict[str, Any]]]:
    """Each table under its heading. A passage stands once, before the first of its questions."""
    ids: dict[str, str] = {}
    tables = []
    for question in questions:
        if (text := question.get("passage")) and text not in ids:
            ids[text] = f"passage-{len(ids) + 1}"
            tables.append(("passage", {"id": ids[text], "text": text}))
        tables.append(("question", question | {"passage": ids[text]} if text else question))
    return tables
