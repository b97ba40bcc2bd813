"""Django's e-mail settings, from the environment."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import SplitResult, unquote, urlsplit

from notions.errors import Refused

_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_VARIABLES = ("CINQ_SMTP_URL", "CINQ_MAIL_FROM", "CINQ_PUBLIC_URL")


@dataclass(frozen=True)
class Mail:
    """With no `host`, the server sends none."""

    host: str = ""
    port: int = 0
    scheme: str = ""
    user: str = ""
    password: str = ""
    sender: str = ""
    public_url: str = ""  # what links begin with; a request's Host header is whatever its sender likes


def read_mail(environment: Mapping[str, str]) -> Mail:
    url, sender, public_url = (environment.get(name, "").strip() for name in _VARIABLES)
    if not url:
        return Mail()
    if not (smtp := _parts(url)) or smtp.scheme not in _PORTS:
        raise Refused(
            "CINQ_SMTP_URL is not of the form smtp://user:password@host:587. It may also begin with smtps:// or "
            "smtp+plain://. In a password, write / ? and # as %2F %3F and %23."
        )
    if smtp.scheme == "smtp+plain" and smtp.password:
        raise Refused("CINQ_SMTP_URL would send its password unencrypted. Begin it with smtp:// or smtps://.")
    if "@" not in sender or not sender.isprintable():
        raise Refused("With CINQ_SMTP_URL, set CINQ_MAIL_FROM to the sender's address, such as cinq@school.example.")
    if not (public := _parts(public_url)) or public.scheme not in ("http", "https"):
        raise Refused("With CINQ_SMTP_URL, set CINQ_PUBLIC_URL to where staff open Cinq: https://cinq.school.example.")
    login = unquote(smtp.username or ""), unquote(smtp.password or "")
    port = smtp.port or _PORTS[smtp.scheme]
    return Mail(smtp.hostname or "", port, smtp.scheme, *login, sender, public_url.rstrip("/"))


def _parts(url: str) -> SplitResult | None:
    """Of one that names a host and nothing after it."""
    try:
        parts = urlsplit(url)
        is_bare = parts.path in ("", "/") and not (parts.query or parts.fragment)
        return parts if parts.hostname and parts.port != 0 and is_bare else None
    except ValueError:
        return None
