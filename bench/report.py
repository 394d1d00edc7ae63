"""Writing the results into docs/."""

import contextlib
import os
import platform
import re
from importlib import metadata
from pathlib import Path

from .measure import ROOT, Table, figure, run
from .peers import Result

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/images/speed.svg"


def replace(path: Path, text: str) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def publish(section: str, table: Table) -> None:
    """Prints a table, and puts it between its section's markers in the page."""
    head, *body = table
    lines = "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *body])
    print(f"\n{lines}", flush=True)
    pattern = rf"(<!-- {section} -->\n).*?(<!-- end -->)"
    page = PAGE.read_text(encoding="utf-8")
    page, count = re.subn(pattern, lambda m: f"{m[1]}{lines}\n{m[2]}", page, flags=re.DOTALL)
    if count != 1:
        raise SystemExit(f"{PAGE.name} needs one pair of markers for {section}")
    replace(PAGE, page)


def setting() -> Table:
    cpu = dict(re.findall(r"^([^:\n]+):\s+(.+)$", run("lscpu"), flags=re.MULTILINE))
    model = f"{cpu['Model name']} (family {cpu.get('CPU family')}, model {cpu.get('Model')})"
    versions = []
    peers = (ROOT / "bench/requirements.txt").read_text().split()
    for name in sorted({*peers, "torchdtw", "monotonic-alignment-search"} - {"matplotlib"}):
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions.append(f"{name} {metadata.version(name)}")
    tools = [" ".join(run("rustc", "-V").split()[:2]), f"Python {platform.python_version()}"]
    return [
        ["Measured on", ""],
        ["CPU", f"{model}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}"],
        ["Tools", ", ".join([*tools, f"GCC {run('c++', '-dumpversion').strip()}"])],
        ["Peers", ", ".join(versions)],
    ]


def draw(results: list[Result]) -> None:
    import io

    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    results = sorted(results, key=lambda result: result.gain)
    chart = Figure(figsize=(8, 0.42 * len(results) + 0.7), layout="constrained")
    axes = chart.subplots()
    names = [f"{result.peer}\n{result.work.replace('`', '')}" for result in results]
    bars = axes.barh(names, [result.gain - 1 for result in results], left=1, color="#2a6fb0")
    axes.bar_label(bars, [f"{figure(result.gain)}x" for result in results], padding=3)
    axes.set(xscale="log", xlim=(1, 2 * results[-1].gain), xlabel="times faster (log scale)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    picture = io.StringIO()
    chart.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    replace(CHART, picture.getvalue())
