"""Figures as Markdown, and the machine that they came from."""

import platform
import sqlite3
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.plan import FULL, Sizes

Cell = str | int | float


def table(head: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    lines = [head, ["---"] * len(head), *(map(_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def at_most(figure: float, target: float) -> str:
    return f"≤ {target:,g}: {_verdict(figure <= target)}"


def at_least(figure: float, target: float) -> str:
    return f"≥ {target:,g}: {_verdict(figure >= target)}"


def setting(sizes: Sizes) -> str:
    memory = psutil.virtual_memory().total / 2**30
    hardware = f"{_processor()}, {psutil.cpu_count()} cores, {memory:.0f} GiB, {platform.system()} {platform.release()}"
    libraries = ", ".join(f"{name} {version(name)}" for name in ("discord.py", "SQLAlchemy", "pydantic"))
    software = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {libraries}"
    return f"{hardware}. {software}.{'' if sizes == FULL else ' **Toy sizes: these figures mean nothing.**'}"


def _verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if isinstance(value, int) or value >= 100 else f"{value:.2f}"


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())
