"""Which of a platform's addresses Cinq will use."""

import re

from server.integrations.lms.models import LONGEST_URL

# A host goes into the content security policy, so it may hold no space, semicolon or wildcard.
_SECURE = re.compile(
    r"(?P<origin>(?:https://[a-z0-9.-]+|http://(?:localhost|127(?:\.[0-9]{1,3}){3}))(?::[0-9]{1,5})?)(?:[/?][!-~]*)?",
    re.IGNORECASE | re.ASCII,
)


def secure_origin(url: str) -> str | None:
    """None unless the address is HTTPS, or on this machine."""
    found = _SECURE.fullmatch(url) if len(url) <= LONGEST_URL else None
    return found["origin"] if found else None
