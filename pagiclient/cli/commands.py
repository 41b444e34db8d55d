"""`pagi doctor` and `pagi send`."""

import sys
from collections.abc import Callable, Iterator

import click

import pagiclient
from pagiclient.address import DEFAULT_HOST, DEFAULT_PORT
from pagiclient.cli import TableFormat, print_table, print_text, table_format_options
from pagiclient.errors import InputError


def _world_options(command: Callable[..., None]) -> Callable[..., None]:
    host = click.option(
        "--host", default=DEFAULT_HOST, show_default=True, help="The world's address."
    )
    port = click.option(
        "--port",
        type=click.IntRange(1, 65535),
        default=DEFAULT_PORT,
        show_default=True,
        help="The world's port.",
    )
    timeout = click.option(
        "--timeout", default=5.0, show_default=True, help="Seconds that a round trip may take."
    )
    return host(port(timeout(command)))


@click.command()
@_world_options
@table_format_options
def doctor(host: str, port: int, timeout: float, table_format: TableFormat) -> None:
    """Check a world, without changing it.

    It ends with a verdict to paste into a bug report, and fails unless the world is ready.

    \b
    Example:
      pagi doctor --host 192.168.1.20
    """
    from pagiclient.doctor import Check, examine

    *checks, verdict = examine(host, port, timeout)
    if table_format:
        print_table(Check._fields, [*checks, verdict], table_format)
    else:
        rows = [(name, "ok" if ok else "FAILED", detail) for name, ok, detail in checks]
        print_table(("check", "result", "detail"), rows, None)
        print_text(f"\nVerdict: {verdict.detail}")
    sys.exit(0 if verdict.ok else 1)


@click.command()
@click.argument("requests", nargs=-1, metavar="[COMMAND]...")
@click.option(
    "--wait",
    default=0,
    metavar="TRIPS",
    help="Go on listening for this many round trips, which take about 1/70 s each.",
)
@_world_options
def send(requests: tuple[str, ...], wait: int, host: str, port: int, timeout: float) -> None:
    """Send commands by hand, in the text form.

    They work with either dialect. Without arguments, each line of standard input is one. Replies
    and events are printed in the text form too. Reflexes are removed at the end.

    \b
    Example:
      pagi send sensorRequest,BP dropItem,apple,-2.7,2 --wait 70
    """
    from pagiclient.console import Console

    with pagiclient.connect_sync(host, port, timeout=timeout) as world:
        console = Console(world)
        if requests:
            console.check(requests)  # all or nothing, where all are known beforehand
        for request in requests or _typed_lines():
            console.run(request)
        console.listen(wait)
    sys.exit(1 if console.failed else 0)


def _typed_lines() -> Iterator[str]:
    try:
        yield from click.open_file("-", encoding=None if sys.stdin.isatty() else "utf-8")
    except UnicodeDecodeError as error:
        raise InputError("Standard input is not UTF-8 text. Save the commands as UTF-8.") from error
