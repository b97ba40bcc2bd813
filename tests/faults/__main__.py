"""The fault simulation at any size: python -m tests.faults --faults 100000 --rarity 10"""

import json
import os
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import click


@click.command()
@click.option("--faults", default=1000, type=click.IntRange(1), show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--rarity", default=1.0, type=click.FloatRange(0.1), help="Makes the slow faults so many times rarer.")
@click.option("--browsers", default=2, type=click.IntRange(0), show_default=True, help="Web apps in Chromium.")
@click.option("--district", is_flag=True, help="Two servers and two workers that share no folder.")
def simulate(faults, seed, rarity, browsers, district):
    with tempfile.TemporaryDirectory(prefix="cinq-faults-") as folder, ExitStack() as stack:
        os.environ["CINQ_HOME"] = folder  # away from a real installation, and from its database and files
        for name in ("DATABASE_URL", "CINQ_FILES", "CINQ_BACKUPS"):
            os.environ.pop(name, None)
        from tests.faults.simulation import Simulation

        began, tenths = time.monotonic(), set()

        def progress(fired):
            if (tenth := 10 * fired // faults) not in tenths:
                tenths.add(tenth)
                print(f"{fired:,} faults after {time.monotonic() - began:.0f} s", file=sys.stderr)

        site = _district(Path(folder), stack) if district else None
        report = Simulation(Path(folder), faults, seed, rarity, browsers, site).run(progress)
    print(json.dumps({"seed": seed, "seconds": round(time.monotonic() - began), **report}, indent=2))


def _district(folder, stack):
    from tests import private_postgresql, private_s3
    from tests.faults.sites import District

    if missing := private_postgresql.MISSING or private_s3.MISSING:
        raise click.ClickException(missing)
    stack.callback((postgresql := private_postgresql.PostgreSQL()).remove)
    return District(folder, postgresql, stack.enter_context(closing(private_s3.S3())))


if __name__ == "__main__":
    simulate()
