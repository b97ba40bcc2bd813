"""What every benchmark shares: its options, and its table of figures against targets."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    name: str
    value: float | None  # None: could not be measured
    target: str | None = None
    met: bool | None = None


def at_least(name: str, value: float, least: float) -> Figure:
    return Figure(name, float(value), f">= {least:g}", bool(value >= least))


def at_most(name: str, value: float, most: float) -> Figure:
    return Figure(name, float(value), f"<= {most:g}", bool(value <= most))


@dataclass(frozen=True)
class Options:
    quick: bool
    data: Path | None

    def find(self, name: str) -> Path | None:
        """A file of real data, anywhere under --data."""
        found = next(self.data.rglob(name), None) if self.data else None
        if not found:
            note(f"Left out, for want of it under --data: {name}")
        return found


def note(words: str) -> None:
    print(words, file=sys.stderr, flush=True)


Measure = Callable[[Options], Iterable[Figure]]


def run(description: str | None, measure: Measure | Mapping[str, Measure]) -> None:
    """A benchmark that is given as named parts can run some of them alone."""
    parts = measure if isinstance(measure, Mapping) else {"all": measure}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--quick", action="store_true", help="smaller inputs, in under a minute")
    parser.add_argument("--data", type=Path, help="a folder of real data")
    parser.add_argument("--json", action="store_true", help="print [{name, value, target, met}]")
    if len(parts) > 1:
        parser.add_argument("--only", nargs="+", choices=list(parts), help="run just these parts")
    arguments = parser.parse_args()
    options, chosen = Options(arguments.quick, arguments.data), getattr(arguments, "only", None) or parts
    figures = []
    for figure in (figure for name in chosen for figure in parts[name](options)):
        figures.append(asdict(figure))
        print(_row(figure), file=sys.stderr if arguments.json else sys.stdout, flush=True)
    if arguments.json:
        print(json.dumps(figures))


def _row(figure: Figure) -> str:
    value = (
        "-" if figure.value is None else f"{figure.value:,.0f}" if abs(figure.value) >= 1000 else f"{figure.value:.4g}"
    )
    verdict = {True: "met", False: "MISSED", None: ""}[figure.met]
    return f"{figure.name:78} {value:>10}  {figure.target or '':12} {verdict}".rstrip()
