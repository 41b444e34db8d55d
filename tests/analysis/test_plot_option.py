from xml.etree import ElementTree

import click
import matplotlib as mpl
import pytest
from click.testing import CliRunner

from analysis import style
from analysis.cli.plots import plot_option


@click.command()
@click.argument("title")
@plot_option("a title")
def draw(title, plot):
    figure = style.new_figure(2, 1)
    figure.suptitle(style.literal(title))
    plot.save(figure)


def run(*args):
    return CliRunner().invoke(draw, [*map(str, args)])


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_a_user_s_picture_needs_force_and_ours_does_not(tmp_path, name, start):
    (path := tmp_path / name).write_bytes(b"mine")
    assert "--force" in str(run("one", "--plot", path).exception)
    assert path.read_bytes() == b"mine"
    assert run("one", "--plot", path, "--force").exit_code == 0
    assert run("two", "--plot", path).exit_code == 0
    assert path.read_bytes().startswith(start)


def test_any_text_stays_text_in_an_svg(tmp_path):
    with mpl.rc_context({"svg.fonttype": "none"}):
        run("$\\frac$ \x1b[2J --> \\$", "--plot", tmp_path / "a.svg")
    texts = ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")
    assert [text.text for text in texts] == [r"$\frac$ \x1b[2J --> \$"]
