"""Hashing and making passwords."""

import os
import secrets
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.hashers import Argon2PasswordHasher

_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
# A hash takes 19 MiB, which malloc then keeps for that thread. A semaphore would still let every thread keep its own.
_hashing = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))


class ClassroomArgon2(Argon2PasswordHasher):
    """Argon2id at OWASP's minimum cost, since a whole class signs in at once."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        return _hashing.submit(super().encode, password, salt).result()

    def verify(self, password: str, encoded: str) -> bool:
        return _hashing.submit(super().verify, password, encoded).result()


class RandomPassword(str):
    """One that no person chose."""

    __slots__ = ()


def new_password() -> str:
    """A random password of about 59 bits."""
    return RandomPassword(random_groups(3))


def random_groups(count: int) -> str:
    """Groups of four characters that cannot be taken for one another. Each has nearly 20 bits."""
    return "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(count))
