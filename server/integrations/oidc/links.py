"""Whose account a provider's subject opens. No account is made here, and no role is given."""

from collections.abc import Iterable

from django.db import IntegrityError, transaction

from notions.plain import folded
from server.accounts.models import Origin, User
from server.integrations.oidc.client import Claims
from server.integrations.oidc.models import Link, Provider


def linked_user(issuer: str, subject: str) -> User | None:
    return User.objects.filter(provider_links__issuer=issuer, provider_links__subject=subject).first()


def link_by_claims(provider: Provider, subject: str, said: Iterable[Claims]) -> User | None:
    """Links the one account that the claims name, unless it has a link: names and addresses pass to new people."""
    named = {user for claims in said for user in _named(provider, claims)}
    if len(named) != 1 or not (user := named.pop()).is_active:
        return None
    try:
        with transaction.atomic():
            Link.objects.create(user=user, issuer=provider.issuer, subject=subject)
    except IntegrityError:
        return linked_user(provider.issuer, subject)
    return user


def link_by_password(user: User, issuer: str, subject: str) -> bool:
    """Replaces the user's earlier link. False if the subject has meanwhile become someone else's."""
    try:
        with transaction.atomic():
            Link.objects.update_or_create({"subject": subject}, user=user, issuer=issuer)
    except IntegrityError:
        return False
    return True


def _named(provider: Provider, claims: Claims) -> list[User]:
    """Cinq keeps no address for a student, so theirs matches only if it is their username."""
    people = User.objects.filter(origin=Origin.PERSON)
    email = _plain(claims.get("email")) if claims.get("email_verified") in (True, "true") else ""
    username = _plain(claims.get(provider.username_claim)) if provider.username_claim else ""
    by_email = people.filter(email__iexact=email) if email else people.none()
    return [*by_email, *people.filter(username__in=filter(None, (email, username)))]


def _plain(value: object) -> str:
    """In lower case. Empty if it only looks like a username, since to the provider “ａda” need not be “ada”."""
    if not (isinstance(value, str) and value.isprintable()):
        return ""
    lower = value.lower()
    return lower if folded(value) == lower and lower.upper() == value.upper() else ""
