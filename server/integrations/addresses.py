"""The address that an admin types for another server."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from notions.errors import Refused


def base_address(typed: str, example: str, resource: str) -> str:
    """The address that `resource` is added to. Servers' own pages give it with that ending or without."""
    try:
        parts = urlsplit(typed)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not typed.isprintable() or " " in typed or "\\" in typed:
        raise Refused(f"Give a whole address, such as {example}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise Refused("Give the address alone, with no password and nothing after a ? or a #.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/').removesuffix(f'/{resource}')}/"


def is_readable_on_the_way(address: str) -> bool:
    """Plain HTTP, to another machine."""
    parts = urlsplit(address)
    with suppress(ValueError):
        return parts.scheme == "http" and not ip_address(parts.hostname or "").is_loopback
    return parts.scheme == "http" and parts.hostname != "localhost"


def is_on_a_private_network(address: str) -> bool:
    with suppress(ValueError):
        host = ip_address(urlsplit(address).hostname or "")
        return host.is_private and not host.is_link_local
    return False
