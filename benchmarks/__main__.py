"""Time Orison, and print the figures as Markdown. A missed target is reported, and only an error fails the run."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import report
from benchmarks.parts import PARTS
from benchmarks.plan import FULL, QUICK, Plan
from benchmarks.replies import Failed


def _arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="use toy sizes, to check that everything runs")
    parser.add_argument("--postgres", metavar="URL", help="race on this scratch database too, and leave rows in it")
    parser.add_argument("--only", metavar="REGEX", default="", help="in commands and stalls, the cases to run")
    parser.add_argument("--cache", metavar="FOLDER", type=Path, help="keep the built databases here for the next run")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"there is no part called {unknown[0]}; choose from {', '.join(PARTS)}")
    return arguments


async def _run(names: list[str], plan: Plan) -> None:
    print(report.setting(plan.sizes))
    for name in names:
        print(f"\n## {name.capitalize()}\n", flush=True)
        async for passage in PARTS[name](plan):
            print(passage, end="\n\n", flush=True)


def main() -> None:
    arguments = _arguments()
    with TemporaryDirectory(prefix="orison-bench-") as scratch:
        plan = Plan(
            QUICK if arguments.quick else FULL, arguments.cache or Path(scratch), arguments.postgres, arguments.only
        )
        try:
            asyncio.run(_run(arguments.parts or list(PARTS), plan))
        except Failed as failure:
            sys.exit(f"The benchmark failed: {failure}")


if __name__ == "__main__":
    main()
