"""The pages that have examples in Python, and a way to run those."""

import doctest
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]
PAGES = [str(page.relative_to(ROOT)) for page in PAGES if b"import pathsweep" in page.read_bytes()]


def run_session(text, name, names):
    session = doctest.DocTestParser().get_doctest(text, names, name, None, None)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session, clear_globs=False)
    assert outcome.attempted
    assert not outcome.failed
    names.update(session.globs)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", read(page), re.MULTILINE | re.DOTALL)
