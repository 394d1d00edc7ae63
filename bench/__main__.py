"""Runs the sections named on the command line, or all of them."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import memory, peers, report, shapes, threads
from .measure import Table


def main(folder: Path) -> None:
    def beside_peers() -> Table:
        results = peers.beside_peers(folder)
        report.draw(results)
        return peers.tabulate(results)

    sections: dict[str, Callable[[], Table]] = {
        "setting": report.setting,
        "read": peers.beside_a_read,
        "peers": beside_peers,
        "layouts": shapes.layouts,
        "pairwise": shapes.lazy_costs,
        "others": lambda: shapes.odds_and_ends(folder),
        "threads": lambda: threads.gains(folder),
        "budgets": lambda: memory.small_budgets(folder),
        "files": lambda: memory.large_files(folder),
        "kernels": shapes.kernels,
    }
    chosen = sys.argv[1:] or list(sections)
    if unknown := set(chosen) - set(sections):
        raise SystemExit(f"no section {', '.join(unknown)}; choose from {', '.join(sections)}")
    for name in chosen:
        report.publish(name, sections[name]())


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
