"""What a school has stopped sharing since a backup stays unshared after a restore."""

from dataclasses import dataclass
from uuid import UUID

from server.integrations.library.models import Offer, Subscriber
from server.integrations.pooling.models import Contribution


@dataclass(frozen=True)
class Sharing:
    keys: dict[UUID, str]  # of each other school
    scopes: dict[tuple[UUID, str], str]  # of what is offered to it, by course
    contributed: list[str]

    @classmethod
    def as_it_is(cls) -> "Sharing":
        offers = Offer.objects.values_list("subscriber__sender", "course__slug", "scope")
        return cls(
            dict(Subscriber.objects.values_list("sender", "key_hash")),
            {(school, course): scope for school, course, scope in offers},
            list(Contribution.objects.filter(on=True).values_list("course__slug", flat=True)),
        )

    def carry(self) -> None:
        Subscriber.objects.exclude(sender__in=self.keys).delete()
        for school, key_hash in self.keys.items():
            Subscriber.objects.filter(sender=school).update(key_hash=key_hash)
        for pk, school, course in Offer.objects.values_list("pk", "subscriber__sender", "course__slug"):
            if scope := self.scopes.get((school, course)):
                Offer.objects.filter(pk=pk).update(scope=scope)
            else:
                Offer.objects.filter(pk=pk).delete()
        Contribution.objects.exclude(course__slug__in=self.contributed).update(on=False)
