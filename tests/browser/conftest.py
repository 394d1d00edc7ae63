"""Opens the pages that `pathsweep explain --html` writes, in the Chromium on PATH.

The program to test is named by the PATHSWEEP environment variable.
"""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def chromium() -> Iterator[Browser]:
    program = shutil.which("chromium")
    assert program, "install Chromium, and put `chromium` on PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def explain(chromium: Browser, tmp_path: Path) -> Iterator[Callable[..., Page]]:
    """Explains a grid and opens its page, which must log nothing and load nothing else."""
    program = os.environ.get("PATHSWEEP")
    assert program, "set PATHSWEEP to the program, such as target/debug/pathsweep"
    faults: list[str] = []
    html = tmp_path / "steps.html"
    context = chromium.new_context(offline=True)
    context.on("console", lambda message: faults.append(message.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on(
        "request", lambda sent: None if sent.url == html.as_uri() else faults.append(sent.url)
    )

    def open_page(grid: str, *flags: str, name: str = "grid.txt", status: int = 0) -> Page:
        file = tmp_path / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(grid)
        command = [program, "explain", str(file), *flags, "--html", str(html)]
        assert subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode == status
        page = context.new_page()
        page.goto(html.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []
