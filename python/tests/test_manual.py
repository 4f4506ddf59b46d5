"""Runs what the manual shows, and the worked example."""

import doctest
import re
import runpy
from pathlib import Path

import pytest

import orbitry

ROOT = Path(__file__).parents[2]


def blocks(page: str, language: str) -> list[str]:
    return re.findall(f"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_each_session_prints_what_its_page_shows(page: str) -> None:
    session = doctest.DocTestParser().get_doctest("".join(blocks(page, "pycon")), {}, page, page, 0)
    results = doctest.DocTestRunner().run(session)
    assert (results.failed, results.attempted > 0) == (0, True)


def test_the_packages_own_example_holds() -> None:
    assert doctest.testmod(orbitry) == (0, 2)


def test_the_worked_example_prints_what_the_manual_shows(
    capsys: pytest.CaptureFixture[str],
) -> None:
    runpy.run_path(str(ROOT / "python/examples/ring_of_swaps.py"), run_name="__main__")
    printed = capsys.readouterr().out.splitlines()
    # Ties in the beam may fall otherwise with another machine's rounding, so its line is apart.
    assert printed[:-1] == blocks("docs/python.md", "text")[-1].splitlines()[:-1]
    length, least = map(int, re.findall(r"\d+", printed[-1])[1:])
    assert least <= length <= 24 * 24 // 4
