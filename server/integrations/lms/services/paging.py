"""Lists that an LMS gives a page at a time."""

import re
from urllib.parse import urljoin, urlsplit

from server.integrations.outgoing import Reply

# RFC 8288. The library misses an unquoted relation, or one after another parameter, and so ends the list early.
_LINK = re.compile(r'<([^<>]*)>((?:"[^"]*"|[^,"<])*)')
_RELATIONS = re.compile(r';\s*rel\s*=\s*(?:"([^"]*)"|([^\s;]+))', re.IGNORECASE)


def next_page(reply: Reply, url: str) -> str:
    for target, parameters in _LINK.findall(reply.headers.get("Link", "")):
        if any("next" in "".join(each).lower().split() for each in _RELATIONS.findall(parameters)):
            return urljoin(url, str(target).strip())
    return ""


def is_at_same_site(page: str, first: str) -> bool:
    """A page at any other site would be sent the access token."""
    return urlsplit(page).netloc.lower() == urlsplit(first).netloc.lower()
