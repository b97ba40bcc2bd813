"""Hashing and making passwords."""

import secrets

from django.contrib.auth.hashers import Argon2PasswordHasher

_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


class ClassroomArgon2(Argon2PasswordHasher):
    """Argon2id at OWASP's minimum cost, since a whole class signs in at once."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


def new_password() -> str:
    """About 59 bits, in characters that cannot be taken for one another."""
    return "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(3))
