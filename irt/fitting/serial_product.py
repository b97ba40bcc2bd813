"""A matrix product that stays on one thread."""

from typing import Literal

import numpy as np

from irt.arrays import Floats

# OpenBLAS shares out any product with more multiplications than this. Ours last under a millisecond,
# and on a busy server the wait for a second core made whole fits ten times slower.
LARGEST_SERIAL = 2**18


def serial_product(tall: Floats, small: Floats, order: Literal["C", "F"] = "C") -> Floats:
    """`tall @ small`, a few rows at a time, in the precision of `tall`."""
    product = np.empty((len(tall), small.shape[1]), tall.dtype, order=order)
    small = small.astype(tall.dtype, copy=False)
    rows = max(1, LARGEST_SERIAL // small.size)
    for first in range(0, len(tall), rows):
        np.matmul(tall[first : first + rows], small, out=product[first : first + rows])
    return product
