"""What one step did to some tables, kept as plain data so that it can be taken back."""

import json
from collections.abc import Sequence
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import IntegrityError, models, transaction
from django.utils.translation import gettext

from notions.errors import Stale

Row = dict[str, Any]
Rows = dict[tuple[str, Any], Row]  # by model and primary key
Change = tuple[str, Any, Row | None, Row | None]  # those, and the row before and after; None where there was none


class Overtaken(Stale):
    def __init__(self) -> None:
        super().__init__(gettext("That cannot be undone any more, since later changes rest on it."))


def rows_of(watched: Sequence[models.QuerySet[Any, Any]]) -> Rows:
    """Each must come after those that it refers to. One made with `values` must include the id."""
    return {
        (rows.model._meta.label, row["id"]): row
        for rows in watched
        for row in json.loads(
            json.dumps(list(rows.all() if rows.query.values_select else rows.values()), cls=DjangoJSONEncoder)
        )
    }


def changes_between(before: Rows, after: Rows) -> list[Change]:
    changes: list[Change] = []
    for key in before | after:
        if (was := before.get(key)) == (now := after.get(key)):
            continue
        if was and now:
            names = [name for name in was if was[name] != now[name]]
            was, now = ({name: row[name] for name in names} for row in (was, now))
        changes.append((*key, was, now))
    return changes


def take_back(changes: Sequence[Change]) -> None:
    """Raises `Stale`, and changes nothing, if any of it has been changed again. Erased people are passed over."""
    try:
        with transaction.atomic():
            for label, pk, *_ in reversed([each for each in changes if each[2] is None]):
                if apps.get_model(label)._default_manager.filter(pk=pk).delete()[0] > 1:
                    raise Overtaken
            for label, pk, was, now in changes:
                if was is not None:
                    _put_back(apps.get_model(label), pk, was, now)
    except (IntegrityError, models.ProtectedError):
        raise Overtaken from None


def _put_back(model: type[models.Model], pk: Any, was: Row, now: Row | None) -> None:
    rows = model._default_manager.filter(pk=pk)
    links: list[tuple[Any, Any]] = [
        (each.related_model, was.get(each.attname)) for each in model._meta.concrete_fields if each.is_relation
    ]
    gone = [other for other, key in links if key is not None and not other._default_manager.filter(pk=key).exists()]
    if any(other._meta.label == settings.AUTH_USER_MODEL for other in gone):
        return
    if gone or (now and (held := rows_of([rows.values("id", *now)])) and [*held.values()] != [{"id": pk} | now]):
        raise Overtaken
    if now:
        rows.update(**was)
    else:
        model._default_manager.create(**was)
