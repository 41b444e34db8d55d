import contextlib
import errno
import io
import json
import logging
import math
import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

import mocks
from pagiclient.cli import print_table, print_text, remark
from pagiclient.cli.root import pagi as root
from tests.support import ScriptedWorld, unused_port


def test_doctor_passes_a_sound_world_and_only_reads(pagi, dialect, tmp_path):
    with (
        mocks.simulator(dialect) as world,
        mocks.proxy(tmp_path / "seen.jsonl", world.host, world.port) as proxy,
    ):
        result = pagi("doctor", "--port", proxy.port)
    assert result.exit_code == 0
    assert f"ready for tasks (dialect {dialect}, source sim" in result.stdout.splitlines()[-1]
    sent = (tmp_path / "seen.jsonl").read_text()
    assert not any(verb in sent for verb in ("createItem", "dropItem", "addForce", "setReflex"))


def test_doctor_fails_a_slow_world(pagi, monkeypatch):
    monkeypatch.setattr("pagiclient.doctor._LONGEST_TIMING", 0.2)
    with mocks.simulator(lockstep=False, faults=mocks.Faults(stall=1, stall_seconds=0.08)) as world:
        result = pagi("doctor", "--port", world.port, "--json")
    failed = [row["check"] for row in json.loads(result.stdout) if not row["ok"]]
    assert (result.exit_code, failed) == (1, ["round trips", "verdict"])


def test_doctor_names_the_sensors_that_fail(pagi, monkeypatch):
    monkeypatch.setattr("pagiclient.doctor._LONGEST_TIMING", 0.02)
    with ScriptedWorld() as world:  # which knows no touch or vision
        result = pagi("doctor", "--port", world.port)
    assert "failed: touch, detailed vision, peripheral vision" in result.stdout


def test_doctor_explains_a_refused_connection(pagi):
    result = pagi("doctor", "--port", unused_port())
    assert result.exit_code == 1
    assert "title screen" in result.stdout


def test_send_speaks_the_text_form_to_either_dialect(pagi, dialect):
    commands = "addForce,BR,[45*2]", "say,N,hi,1,30,30", "sensorRequest,A", "dropItem,apple,-2.7,0"
    with mocks.simulator(dialect) as world:
        result = pagi("send", "--port", world.port, *commands, "--wait", 70)
    assert result.stdout.splitlines() == ["BR,1", "A,1.570796", "dropItem,apple,OK", "RD,10,2"]


def test_send_sends_nothing_if_one_argument_is_unsafe(pagi):
    with ScriptedWorld() as world:
        result = pagi("send", "--port", world.port, "print,first", "setReflex,bad,Q|>|0")
    assert (result.exit_code, "print,first" in world.heard) == (1, False)
    assert "'Q' is not an aspect" in result.stderr


def test_send_reads_standard_input_and_goes_on_after_a_mistake():
    typed = "\ufeffprint,a\r\n\r\nhello\nloadTask,missing.tsk\ndestroyItem,x\nsensorRequest,A\n"
    with mocks.simulator() as world:
        result = CliRunner().invoke(root, ["send", "--port", world.port], input=typed)
    assert (result.exit_code, result.stdout.splitlines()) == (1, ["print,OK", "A,0"])
    assert result.stderr.count("Error:") == 3


@pytest.mark.parametrize(
    ("table_format", "expected"),
    [
        (None, "name        n\n=1+1      1.5\n\\x1b[2J\n"),
        ("csv", "name,n\n'=1+1,1.5\n\x1b[2J,\n"),
        ("json", '[\n{"name": "=1+1", "n": 1.5},\n{"name": "\\u001b[2J", "n": null}\n]\n'),
    ],
)
def test_text_in_a_table_stays_text(capsys, table_format, expected):
    print_table(["name", "n"], [("=1+1", 1.5), ("\x1b[2J", math.nan)], table_format)
    assert capsys.readouterr().out.split() == expected.split()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("export a.jsonl a.csv --table trials --table=events", "--table was given more than once"),
        ("replicate causal --json --csv", "--json and --csv cannot be used together"),
        ("collect floating --seed 1 --seed 2", "--seed was given more than once"),
        ("replicate causal --plot a.png --plot b.png", "--plot was given more than once"),
    ],
)
def test_a_second_value_is_refused_at_any_depth(pagi, typed, cause):
    result = pagi(*typed.split())
    assert result.exit_code == 2
    assert cause in result.stderr


def test_remarks_warnings_and_errors_spell_out_escapes(pagi, monkeypatch):
    name = "a\x1b[2J\x9b"

    @click.command()
    def noisy():
        remark(name)
        print_text(name)
        logging.getLogger("analysis").warning(name)
        raise click.BadParameter(name)

    monkeypatch.setattr(root, "get_command", lambda *_: noisy)
    monkeypatch.setattr(logging.root, "handlers", [])
    assert pagi("noisy").output.count(r"a\x1b[2J\x9b") == 4


def test_redirected_streams_are_utf_8_under_any_locale():
    script = (
        "import click; from pagiclient.cli import *; from pagiclient.cli.root import pagi\n"
        "import sys; sys.stdout.reconfigure(newline='\\r\\n')\n"
        "def show(): print_table(['\\u0141'], [['a\\r\\nb']], 'csv'); remark('\\u017a')\n"
        "pagi.get_command = lambda *_: click.command()(show); pagi(['show'])"
    )
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run([sys.executable, "-c", script], env=windows, capture_output=True)
    assert (result.stdout.decode(), result.stderr.decode()) == ('Ł\n"a\r\nb"\n', "ź\n")


def test_send_names_input_that_is_not_utf_8():
    with mocks.simulator() as world:
        typed = "print,a\n".encode("utf-16")
        result = CliRunner().invoke(root, ["send", "--port", world.port], input=typed)
    assert (result.exit_code, "not UTF-8" in result.stderr) == (1, True)


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["POSIX", "Windows"])
def test_a_closed_pipe_ends_quietly(monkeypatch, code):
    class Closed(io.StringIO):
        def flush(self):
            raise OSError(code, os.strerror(code))

    show = click.Command("show", callback=lambda: print_table(["n"], [[1]], "csv"))
    monkeypatch.setattr(root, "get_command", lambda *_: show)
    with (
        contextlib.redirect_stdout(Closed()),
        contextlib.redirect_stderr(io.StringIO()) as errors,
        pytest.raises(SystemExit),
    ):
        root(["show"])
    assert errors.getvalue() == ""


def command_paths(group, path=()):
    yield path
    if isinstance(group, click.Group):
        for name in group.list_commands(None):
            yield from command_paths(group.get_command(None, name), (*path, name))


@pytest.mark.parametrize("path", list(command_paths(root)), ids=" ".join)
def test_each_help_has_an_example(pagi, path):
    examples = pagi(*path, "--help").stdout.partition("Example")[2]
    assert " ".join(("pagi", *path)) in examples
