"""Carries other tools' credentials, mappings and later statements across a restore. Their records follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from server.accounts.models import User
from server.integrations.incoming import counting
from server.integrations.incoming.models import Activity, Actor, Source, Statement

Row = Any  # a dictionary, as `values` gives it


@dataclass
class Incoming:
    sources: list[Row]
    activities: list[Row]
    actors: list[Row]
    statements: list[Row]

    @classmethod
    def since(cls, time: float) -> "Incoming":
        every = Source.objects, Activity.objects, Actor.objects, Statement.objects.filter(received__gt=time)
        return cls(*(list(rows.order_by("pk").values()) for rows in every))

    def carry_access(self) -> None:
        """A secret that was revoked or replaced stays so, even if its source has been removed."""
        Source.objects.update(secret_hash="")
        for row in self.sources:
            Source.objects.filter(key=row["key"]).update(secret_hash=row["secret_hash"], origin=row["origin"])

    def carry_work(self, users: Mapping[int, User]) -> None:
        """`users` are by their numbers before the restore."""
        counting.ask(Actor.objects.values_list("student", flat=True))
        sources = {}
        for row in self.sources:
            Source.objects.filter(name=row["name"]).exclude(key=row["key"]).delete()  # it was removed and made again
            sources[row["id"]] = Source.objects.update_or_create(_without_id(row), key=row["key"])[0].pk
        matched = [row | {"student_id": getattr(users.get(row["student_id"]), "pk", None)} for row in self.actors]
        activities, actors = _put(Activity, self.activities, sources), _put(Actor, matched, sources)
        later = (
            _without_id(row)
            | {
                "source_id": sources[row["source_id"]],
                "actor_id": actors.get(row["actor_id"]),
                "activity_id": activities.get(row["activity_id"]),
            }
            for row in self.statements
        )
        Statement.objects.bulk_create((Statement(**row) for row in later), batch_size=1000, ignore_conflicts=True)
        counting.ask(Actor.objects.values_list("student", flat=True))


def _put(model: Any, rows: list[Row], sources: Mapping[int, int]) -> dict[int, int]:
    """Makes or updates each row. Returns its number here, by its number before."""
    made = [model(**_without_id(row) | {"source_id": sources[row["source_id"]]}) for row in rows]
    changed = [each.name for each in model._meta.fields if each.name not in ("id", "source", "mark")]
    model.objects.bulk_create(
        made, 1000, update_conflicts=True, update_fields=changed, unique_fields=["source", "mark"]
    )
    return {row["id"]: each.pk for row, each in zip(rows, made, strict=True)}


def _without_id(row: Row) -> Row:
    return {name: value for name, value in row.items() if name != "id"}
