"""`pagi sim`, `pagi replay` and `pagi proxy`."""

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import click

import mocks
from pagiclient.address import DEFAULT_HOST, DEFAULT_PORT
from pagiclient.cli import remark

if TYPE_CHECKING:
    from mocks.server import Server

_PORT = click.IntRange(0, 65535)


def _listening(default_port: int) -> Callable[[Callable[..., None]], Callable[..., None]]:
    host = click.option(
        "--host",
        default=DEFAULT_HOST,
        show_default=True,
        help="The address to listen on. Anyone who can reach it is trusted.",
    )
    port = click.option(
        "--port", type=_PORT, default=default_port, show_default=True, help="0 picks a free one."
    )
    return lambda command: host(port(command))


def _read_faults(context: object, option: object, given: tuple[str, ...]) -> "mocks.Faults":
    defaults = vars(mocks.Faults())
    chosen: dict[str, Any] = {}
    for name, _, value in (fault.partition("=") for fault in given):
        name = name.replace("-", "_")
        if name not in defaults:
            raise click.BadParameter(f"{name!r} is not one of {', '.join(defaults)}.")
        kind = type(defaults[name])
        chosen[name] = click.types.convert_type(kind)((value or "true") if kind is bool else value)
    return mocks.Faults(**chosen)


_faults = click.option(
    "--fault",
    "faults",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_read_faults,
    help="Go wrong on purpose, as in lose=0.02. Give a chance for lose, lose_on_write, split, "
    "delay, drop or stall. Others are reset_mutes, flush_first and seed. It may be repeated.",
)


def _serve(server: "Server[Any]", describe: Callable[[], str]) -> None:
    with server, contextlib.suppress(KeyboardInterrupt):
        click.echo(f"listening on {server.host}:{server.port}")
        if url := getattr(server, "view_url", None):
            click.echo(f"viewing at {url}")
        remark(f"{describe()} Ctrl+C stops it.")
        server.wait()


@click.command()
@click.option(
    "--dialect",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="Speak as release 0.2.5 does (text), or as the 2018 build does (json).",
)
@click.option(
    "--lockstep",
    is_flag=True,
    help="Let time pass only when a command arrives. Runs are then fast, and repeat exactly.",
)
@click.option(
    "--task", metavar="SCENE", help="A .toml or .tsk file to start in, or choice, hurdles or jar."
)
@click.option("--view", is_flag=True, help="Serve a page that shows the world, on this machine.")
@click.option("--view-port", type=_PORT, help="The page's port, in place of a free one.")
@_faults
@_listening(DEFAULT_PORT)
def sim(dialect: Literal["text", "json"], lockstep: bool, **options: Any) -> None:
    """Start the simulator, which stands in for PAGI World.

    \b
    Examples:
      pagi sim --view
      pagi sim --dialect json --fault lose=0.02
    """
    pace = "in lockstep" if lockstep else "at PAGI World's pace"
    server = mocks.simulator(dialect, lockstep=lockstep, **options)
    _serve(server, lambda: f"This is a simulation, in the {dialect} dialect, {pace}.")


@click.command()
@click.argument("recording")
@click.option("--loose", is_flag=True, help="Let requests come in any order, or be left out.")
@click.option("--paced", is_flag=True, help="Keep the recorded pace.")
@click.option(
    "--segment", type=click.IntRange(1), default=1, help="Which recorded connection to serve."
)
@click.option("--each-segment", is_flag=True, help="Serve the next segment to each new connection.")
@_faults
@_listening(DEFAULT_PORT)
def replay(recording: str, segment: int, each_segment: bool, **options: Any) -> None:
    """Stand in for a world, by answering from a recording.

    Each connection starts from the beginning. The exit status is not zero after a miss, or,
    without --loose, if recorded requests are left unplayed.

    \b
    Example:
      pagi replay my-study/recording.jsonl
    """
    server = mocks.replay(recording, segment=None if each_segment else segment, **options)
    _serve(server, lambda: f"This is a replay of {server.service.header.origin} data.")


@click.command()
@click.option("--out", required=True, metavar="FILE", help="A new .jsonl or .jsonl.gz file.")
@click.option("--world-host", default=DEFAULT_HOST, show_default=True, help="The world's address.")
@click.option(
    "--world-port", type=_PORT, default=DEFAULT_PORT, show_default=True, help="The world's port."
)
@_listening(DEFAULT_PORT + 1)
def proxy(out: str, **options: Any) -> None:
    """Record what any program and a world say to each other.

    Point the controller at the proxy's port, in place of the world's.

    \b
    Example:
      pagi proxy --out session.jsonl --world-host 192.168.1.20
    """
    server = mocks.proxy(out, **options)
    _serve(server, lambda: f"Recording a {server.service.source} world to {out}.")
