"""What is believed about items and groups before any answer is seen."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from irt.arrays import Floats, Ints, sigmoid
from irt.items import Items

# How far a group's mean ability may plausibly lie from the expected one.
GROUP_MEAN_SPREAD = 0.5


@dataclass(frozen=True, eq=False)
class Priors:
    """Normal priors on log a, b and logit c. A centre is one number, or one for each item.

    `a` is the prior's mode, so R mirt's lognormal(m, s) is `a=exp(m - s**2), a_spread=s`.
    With no `b`, an item is centred on the expected ability of those who answered it.
    A `c` of 0 is a typed answer and stays 0. An infinite spread turns that prior off.
    """

    a: float | Floats = 1.0
    b: float | Floats | None = None
    c: float | Floats = 0.2
    a_spread: float = 0.4
    b_spread: float = 1.5
    c_spread: float = 0.5

    def __post_init__(self) -> None:
        a, c = np.asarray(self.a), np.asarray(self.c)
        rules = {
            "a must be positive and finite": np.all((a > 0) & np.isfinite(a)),
            "b must be finite": self.b is None or np.all(np.isfinite(self.b)),
            "c must be at least 0 and under 1": np.all((c >= 0) & (c < 1)),
            "spreads must be positive": np.all(self.spreads > 0),
        }
        if faults := [rule for rule, kept in rules.items() if not kept]:
            raise ValueError(f"Bad priors: {'; '.join(faults)}.")

    @classmethod
    def around(cls, guess: Items) -> "Priors":
        """Priors centred on the author's guess at each item."""
        return cls(guess.a, guess.b, guess.c)

    def with_normals(self, normals: Mapping[str, tuple[float, float]]) -> "Priors":
        """With some priors replaced by a mean and a spread, as R's mirt takes them: of log a, of b, of logit c."""
        priors = self
        if "a" in normals:
            mean, spread = normals["a"]
            priors = replace(priors, a=float(np.exp(mean - spread**2)), a_spread=spread)
        if "b" in normals:
            mean, spread = normals["b"]
            priors = replace(priors, b=mean, b_spread=spread)
        if "c" in normals:
            mean, spread = normals["c"]
            priors = replace(priors, c=float(sigmoid(np.array(mean))), c_spread=spread)
        return priors

    @property
    def spreads(self) -> Floats:
        return np.array([self.a_spread, self.b_spread, self.c_spread])

    def centres(self, audience_ability: Floats) -> Items:
        """The most likely items, given the expected ability of those who answered each."""
        count = len(audience_ability)
        if {np.size(centre) for centre in (self.a, self.b, self.c) if centre is not None} - {1, count}:
            raise ValueError(f"The priors must have one centre for all items, or one for each of {count}.")
        b = audience_ability if self.b is None else self.b
        return Items(*(np.full(count, centre, float) for centre in (self.a, b, self.c)))


DEFAULT_PRIORS = Priors()
NO_PRIORS = Priors(a_spread=np.inf, b_spread=np.inf, c_spread=np.inf)


@dataclass(frozen=True, eq=False)
class Groups:
    """Each person's group, such as a grade. Ability in a group is normal with variance 1.

    The fitted means are drawn towards `expected_means`, and over the people who answered they
    average to the same value: that fixes the origin of the scale.
    """

    of_person: Ints
    expected_means: Floats

    def __post_init__(self) -> None:
        if len(self.expected_means) == 0 or not np.all(np.isfinite(self.expected_means)):
            raise ValueError("Bad groups: give each group a finite expected mean.")
        if np.any((self.of_person < 0) | (self.of_person >= len(self.expected_means))):
            raise ValueError("Bad groups: a person's group has no expected mean.")
