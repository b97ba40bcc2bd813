"""Units of measure, such as cm, km/h, m/s² and °C, and conversions between them, in exact arithmetic."""

import re
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from notions.maths.characters import plain_characters
from notions.plain import searchable

# Each unit's spellings, its size, and the units that this is in. A spelling of four letters or more takes a plural s.
_DEFINED = (
    ("m metre meter", "1", ""),
    ("g gram gramme", "1", ""),
    ("s sec second seconde", "1", ""),
    ("A amp amps ampere", "1", ""),
    ("K kelvin", "1", ""),
    ("mol mole", "1", ""),
    ("° deg degree degre", "1", ""),
    ("L l litre liter", "1/1000", "m^3"),
    ("N newton", "1", "kg m/s^2"),
    ("J joule", "1", "N m"),
    ("W watt", "1", "J/s"),
    ("Pa pascal", "1", "N/m^2"),
    ("Hz hertz", "1", "s^-1"),
    ("C coulomb", "1", "A s"),
    ("V volt", "1", "W/A"),
    ("Ω ohm ohms", "1", "V/A"),
    ("Wh", "3600", "J"),
    ("cal calorie", "4.184", "J"),
    ("eV", "1.602176634e-19", "J"),
    ("bar", "100000", "Pa"),
    ("atm", "101325", "Pa"),
    ("min mins minute", "60", "s"),
    ("h hr hrs hour heure", "60", "min"),
    ("day days jour", "24", "h"),
    ("week semaine", "7", "day"),
    ("t tonne", "1000", "kg"),
    ("ha hectare", "10000", "m^2"),
    ("cc", "1", "cm^3"),
    ("in inch inches", "2.54", "cm"),
    ("ft foot feet", "12", "in"),
    ("yd yard", "3", "ft"),
    ("mi mile", "1760", "yd"),
    ("mph", "1", "mi/h"),
    ("kph", "1", "km/h"),
    ("lb lbs pound", "453.59237", "g"),
    ("oz ounce", "1/16", "lb"),
)
_METRIC = "m g s A mol L l N J W Pa Hz C V Ω Wh cal eV bar"
_PREFIXES = {"G": 9, "M": 6, "k": 3, "h": 2, "da": 1, "d": -1, "c": -2, "m": -3, "μ": -6, "u": -6, "n": -9}
_PREFIX_WORDS = {"giga": 9, "mega": 6, "kilo": 3, "hecto": 2, "deci": -1, "centi": -2, "milli": -3, "micro": -6}
_SPELLINGS = {word: row for row in _DEFINED for word in row[0].split()}
_IN_WORDS = {
    r" (per|par) ": "/",
    r"\b(?:square|sq\.?) (\w+)": r"\1^2",
    r"\bcubic (\w+)": r"\1^3",
    r" (squared|carrés?)\b": "^2",
    r" (cubed|cubes?)\b": "^3",
}
_FACTOR = re.compile(r"([^\W\d_]+|°)(?:\^?\(?(-?\d)\)?)?(?:[ .·⋅*]+|$)")


class Unit(NamedTuple):
    size: Fraction
    dimension: frozenset[tuple[str, int]]
    zero: Fraction = Fraction(0)  # where a scale of temperature starts


_KELVIN = frozenset({("K", 1)})
_TEMPERATURES = {
    "(°|deg(re|ree)?s?)? ?celsius|(°|deg(re|ree)?s?) ?c": Unit(Fraction(1), _KELVIN, Fraction("273.15")),
    "(°|degrees?)? ?fahrenheit|(°|deg(ree)?s?) ?f": Unit(Fraction(5, 9), _KELVIN, Fraction("459.67") * 5 / 9),
}


def converted(value: Fraction, unit: Unit, into: Unit) -> Fraction | None:
    """None if they measure different things."""
    return (value * unit.size + unit.zero - into.zero) / into.size if unit.dimension == into.dimension else None


def read_unit(text: str) -> Unit | None:
    text = plain_characters(text).removesuffix(".")
    for pattern, scale in _TEMPERATURES.items():
        if re.fullmatch(pattern, searchable(text)):
            return scale
    for pattern, signs in _IN_WORDS.items():
        text = re.sub(pattern, signs, text)
    size, dimension = Fraction(1), Counter[str]()
    for place, side in enumerate(text.split("/")):
        side = re.sub(r"^\((.*)\)$", r"\1", side.strip())
        if not side or _FACTOR.sub("", side):
            return None
        for word, digits in _FACTOR.findall(side):
            if not (unit := _one_unit(word) or _one_unit(word.lower())):
                return None
            power = int(digits or 1) * (-1 if place else 1)
            size *= unit.size**power
            dimension.update({base: times * power for base, times in unit.dimension})
    return Unit(size, frozenset(each for each in dimension.items() if each[1]))


def _one_unit(word: str) -> Unit | None:
    if len(word) > 3:
        word = searchable(word)
        word = word[:-1] if len(word) > 4 and word not in _SPELLINGS and word.endswith("s") else word
    if row := _SPELLINGS.get(word):
        spellings, size, of = row
        base = read_unit(of) or Unit(Fraction(1), frozenset({(spellings.split()[0], 1)}))
        return base._replace(size=base.size * Fraction(size))
    for prefix, power in (_PREFIXES | _PREFIX_WORDS).items():
        rest = word.removeprefix(prefix)
        takes_it = len(rest) > 2 if prefix in _PREFIX_WORDS else rest in _METRIC.split()
        if rest != word and takes_it and (unit := _one_unit(rest)):
            return unit._replace(size=unit.size * Fraction(10) ** power)
    return None
