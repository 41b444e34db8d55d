"""What holds for the project as a whole: its imports, its examples and its manual."""

import ast
import os
import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import pytest

import collectors
import mocks
from tests.support import PAGI

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PACKAGES = ("pagiclient", "mocks", "collectors", "analysis")
FORBIDDEN = {
    "pagiclient": {"mocks", "collectors", "analysis", "pandas", "sklearn"},
    "mocks": {"collectors", "analysis"},
    "analysis": {"pagiclient", "mocks", "collectors"},
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [node.module] if isinstance(node, ast.ImportFrom) else [n.name for n in node.names]
            )
            yield from (name.partition(".")[0] for name in names if name)


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    for path in (ROOT / package).rglob("*.py"):
        allowed = {"pagiclient"} if path.parent == ROOT / "analysis/cli" else set()
        assert not set(imports_of(path)) & FORBIDDEN[package] - allowed, path


def names_imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_module_imports_another_s_private_names():
    for package in PACKAGES:
        for path in (ROOT / package).rglob("*.py"):
            private = [n for n in names_imported(path) if n.startswith(PACKAGES) and "._" in n]
            assert not private, path


@pytest.mark.parametrize("name", collectors.TASKS)
def test_our_tasks_use_only_what_the_manual_offers_to_all(name):
    manual, home = (ROOT / "docs/own-tasks.md").read_text("utf-8"), ROOT / "collectors/tasks" / name
    for path in home.glob("*.py") if home.is_dir() else [home.with_suffix(".py")]:
        for imported in names_imported(path):
            module, _, member = imported.rpartition(".")
            if module == "collectors":
                assert re.search(rf"`(collectors\.)?{member}\b", manual), (path, imported)
            elif module == "collectors.reports":
                assert f"`{member}`" in (ROOT / "docs/reports.md").read_text("utf-8"), imported
            elif module.startswith(("collectors", "pagiclient", "mocks")):
                public = "pagiclient", "pagiclient.actions", "pagiclient.constants"
                ours = tuple(f"collectors.tasks.{task}" for task in collectors.TASKS)
                assert module in public or module.startswith(ours), imported
        for member in re.findall(r"\b((?:session|clock|findings)\.\w+)", path.read_text("utf-8")):
            assert member in manual, (path, member)


def test_generic_code_knows_no_task():
    homes = [
        "collectors/tasks/*",
        "analysis/papers/*",
        "analysis/known_tables.py",
        "*/replicate.py",
    ]
    words = {"floating", "interview", "conditioning", "collision"}
    words |= {"height_change", "water_density", "sink"}
    for path in [*ROOT.glob("collectors/**/*.py"), *ROOT.glob("analysis/**/*.py")]:
        if not any(fnmatch(path.relative_to(ROOT).as_posix(), home) for home in homes):
            nodes = ast.walk(ast.parse(path.read_text("utf-8")))
            said = {node.value for node in nodes if isinstance(node, ast.Constant)}
            assert not said & words, path


def test_help_loads_no_heavy_library():
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    log = subprocess.run([PAGI, "--help"], capture_output=True, text=True, env=environment).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"asyncio", "numpy", "pandas", "rich", "pymunk"}


def test_a_user_s_own_modules_and_an_ascii_locale_break_nothing(tmp_path):
    for name in ("analysis", "mocks", "collectors"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('mine')")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    options = {"cwd": tmp_path, "env": os.environ | ascii_only, "check": True}
    subprocess.run([sys.executable, "-c", "from pagiclient import *"], **options)
    subprocess.run([PAGI, "study", "--out", "my study", "--trials", "6", "--seed", "0"], **options)
    assert (tmp_path / "my study/report.html").exists()


@pytest.fixture(scope="module")
def users_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    collectors.collect("floating", folder / "run.jsonl", trials=30, seed=0)
    collectors.export(folder / "run.jsonl", folder / "trials.csv")
    collectors.export(folder / "run.jsonl", folder / "counts.xlsx", "counts")
    return folder


def python_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [*filter(python_in, PAGES)], ids=lambda page: page.name)
def test_the_manual_s_code_runs(page, users_files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(users_files, tmp_path / "here"))
    with mocks.simulator() as world:
        for code in python_in(page):
            exec(code.replace("42209", str(world.port)), {"__name__": "__main__"})


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_an_example_runs(example, tmp_path):
    assert subprocess.check_output([sys.executable, example], cwd=tmp_path).strip()


def test_the_example_task_obeys_newton(pagi, tmp_path):
    task = ROOT / "examples/jump_task.py"
    pagi("collect", task, "--out", tmp_path / "run.jsonl", "--trials", 3, "--hardest", 15_000)
    jumps = collectors.load(tmp_path / "run.jsonl")
    speed = jumps.force * 0.02 / 50
    assert [*jumps.height] == pytest.approx([*speed**2 / (2 * 9.81)], abs=0.15)


def test_the_example_tests_pass():
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    assert "3 passed" in subprocess.check_output(command, cwd=ROOT / "examples/testing", text=True)
