"""A program that takes an SVG on standard input and gives a PNG. Its arguments are the longest side, and font files.

A few nested patterns or filters can cost hours or gigabytes, so it runs apart from the server and under limits.
"""

import sys

import resvg_py

from notions.formats.child_process import limit_memory

_FAMILIES = ("font_family", "serif_family", "sans_serif_family", "cursive_family", "fantasy_family", "monospace_family")


def _main(side: str, *fonts: str) -> None:
    limit_memory()
    png = resvg_py.svg_to_bytes(
        svg_string=sys.stdin.buffer.read().decode(),
        width=int(side),
        height=int(side),
        dpi=96,
        background="white",
        skip_system_fonts=True,
        font_files=list(fonts),
        **dict.fromkeys(_FAMILIES, "Roboto"),  # type: ignore[arg-type]
    )
    sys.stdout.buffer.write(png)


if __name__ == "__main__":
    _main(*sys.argv[1:])
