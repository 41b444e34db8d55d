"""The manual's site, and the tutorial that building it runs in a fresh kernel."""

import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import analysis
import collectors
import mocks
import pagiclient
from pagiclient import actions
from pagiclient.cli.root import pagi

pytestmark = pytest.mark.timeout(300)  # the first test waits for the whole build
ROOT = Path(__file__).resolve().parents[1]


def build(root, site):
    command = [sys.executable, "-m", "mkdocs", "build", "-f", root / "mkdocs.yml", "-d", site]
    environment = os.environ | {"NO_MKDOCS_2_WARNING": "1", "PYTHONUTF8": "1"}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    built = build(ROOT, folder)
    assert built.returncode == 0, built.stderr
    return folder


def read(page):
    return page.read_text("utf-8")


@pytest.mark.parametrize("module", [pagiclient, actions, mocks, mocks.view, collectors, analysis])
def test_the_reference_has_every_name_that_a_package_offers(site, module):
    page = read(site / f"reference/{module.__name__}.html")
    headings = {re.sub("<.*?>|\\s|&para;", "", h) for h in re.findall("(?s)<h3.*?</h3>", page)}
    for name in module.__all__:
        if not inspect.ismodule(getattr(module, name)):
            wanted = re.compile(rf"{module.__name__}\.{name}(dataclass|module-attribute)?")
            assert any(map(wanted.fullmatch, headings)), name


def test_the_reference_has_the_parts_of_a_world_and_every_command(site):
    assert 'Guy.walk_to"' in read(site / "reference/pagiclient.html")
    commands = read(site / "reference/commands.html")
    for name in [*pagi.list_commands(None), "collect floating"]:
        assert f"Usage: pagi {name} " in commands


def test_the_readme_comes_first_and_no_page_loads_anything_from_outside(site):
    assert "docs/jar.gif" in read(site / "index.html")
    for page in site.rglob("*.html"):
        assert not re.findall(r'<(?:script|link|img|iframe)[^>]*"(?:https?:)?//', read(page)), page


def test_the_tutorial_is_stored_without_outputs_and_shown_with_them(site):
    cells = json.loads(read(ROOT / "docs/tutorial.ipynb"))["cells"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    outputs = "".join(
        re.findall(r'(?s)<div class="output">.*?</div>', read(site / "docs/tutorial.html"))
    )
    assert outputs.count("<img") >= 5  # the scene, a snapshot, what he sees, a film and a plot
    assert "Reward: 10" in outputs
    assert "heavy for their size" in outputs
    assert not re.search(r" at 0x|Warning|&lt;\w*Figure", outputs)


FAULTY_MODULE = '''
def no_docstring(): ...

def half_done(near, far):
    """Do half.

    Args:
        near: A length.
    """

class Lamp:
    """A lamp.

    Attributes:
        watts: Its power.
    """

    def __init__(self, switch):
        self.watts, self.colour, self._wire = 40, "red", None

    def dim(self): ...
'''


def test_broken_links_and_missing_documentation_fail_the_build(tmp_path):
    shutil.copytree(ROOT / "docsite", tmp_path / "docsite")
    (tmp_path / "docs").mkdir()
    files = {
        "lamps.py": FAULTY_MODULE,
        "README.md": "[a](docs/lost.md) [b](docs/page.md#lost) [c](docs/page.md#a--b) `lamps.lost`",
        "docs/page.md": "# A & B",
        "mkdocs.yml": re.sub(
            r"(?ms)^nav:.*?^(?=validation:)",
            "extra:\n  published: [README.md, docs/*]\n"
            "  reference: {pages: {lamps: Light}, also: [], not_constructed: [], internal: []}\n",
            read(ROOT / "mkdocs.yml"),
        ),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    built = build(tmp_path, tmp_path / "site")
    assert built.returncode != 0
    faults = [
        "'docs/lost.md'",
        "does not contain an anchor '#lost'",
        "lamps.lost, which does not exist",
        "lamps.no_docstring has no docstring",
        "lamps.half_done lacks an entry under Args: for far",
        "lamps.Lamp lacks an entry under Args: for switch",
        "lamps.Lamp.colour lacks an entry under Attributes:",
        "lamps.Lamp.dim has no docstring",
    ]
    warnings = [line for line in built.stderr.splitlines() if line.startswith("WARNING")]
    assert [fault for fault in faults if not any(fault in line for line in warnings)] == []
    assert len(warnings) == len(faults), warnings
