"""The names that statements give to students, things and themselves. Each needs the school's key."""

import hmac
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote
from uuid import UUID

from django.utils.crypto import salted_hmac

from server.integrations.xapi.models import NamingKey

Plain = dict[str, Any]


@dataclass(frozen=True)
class Names:
    key: bytes

    @classmethod
    def of_school(cls) -> "Names":
        """The school's names. The key derives from the server's, so even a backup without it gives the same names."""
        secret = salted_hmac("xapi", "names", algorithm="sha256").hexdigest()
        return cls(bytes.fromhex(NamingKey.objects.get_or_create(pk=1, defaults={"secret": secret})[0].secret))

    @cached_property
    def home(self) -> str:
        """The school's made-up home page. The server's own address would not do: there are several, and they change."""
        return f"https://{self._digest('school').hex()[:16]}.cinq.invalid"

    def pseudonym(self, public_id: UUID) -> str:
        """Keyed, because an imported student's public id follows from their name."""
        return self._digest(f"student {public_id.hex}").hex()

    def agent(self, name: str) -> Plain:
        return {"objectType": "Agent", "account": {"homePage": self.home, "name": name}}

    def activity(self, course: str, *path: str) -> str:
        return "/".join([self.home, "courses", course, *(quote(part, safe="@") for part in path)])

    def uuid(self, *parts: object) -> str:
        return str(UUID(bytes=self._digest(" ".join(map(str, parts))), version=4))

    def _digest(self, text: str) -> bytes:
        return hmac.digest(self.key, text.encode(), "sha256")[:16]
