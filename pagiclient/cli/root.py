"""The `pagi` command. Subcommands come from entry points, so nothing here imports upward."""

import contextlib
import functools
import signal
import threading
from importlib import metadata

import click

from pagiclient.cli.mistakes import plain_message
from pagiclient.cli.options import RefusesRepeats
from pagiclient.cli.output import remark
from pagiclient.cli.streams import prepare_streams
from pagiclient.text import printable_lines


@functools.cache
def _entry_points() -> metadata.EntryPoints:
    return metadata.distribution("pagiclient").entry_points.select(group="pagi.commands")


class _Root(RefusesRepeats):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_entry_points().names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _entry_points().names:
            return None
        command: click.Command = _entry_points()[cmd_name].load()
        return command

    def main(self, *args: object, **kwargs: object) -> object:  # type: ignore[override]
        prepare_streams()
        return super().main(*args, **kwargs)  # type: ignore[call-overload]

    def invoke(self, ctx: click.Context) -> object:
        try:
            try:
                return super().invoke(ctx)
            finally:
                print(end="", flush=True)  # here, and not at exit, a closed pipe can be handled
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has seen enough
        except click.ClickException as error:
            error.message = printable_lines(error.message)  # type: ignore[misc]
            raise
        except Exception as error:
            if (message := plain_message(error)) is None:
                raise
            raise click.ClickException(printable_lines(message)) from error


@click.group(cls=_Root, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pagiclient")
def pagi() -> None:
    """Run experiments in PAGI World, or without it, and model the results.

    \b
    Example:
      pagi study --out my-study
    """
    _show_warnings_as_remarks()
    _end_as_on_ctrl_c("SIGTERM", "SIGHUP")


def _show_warnings_as_remarks() -> None:
    import logging  # only once a command runs: `pagi --help` does not need it

    class Remarks(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            with contextlib.suppress(OSError):  # a closed stderr must not stop the work
                remark(self.format(record).rstrip())

    logging.basicConfig(format="%(message)s", handlers=[Remarks()])
    logging.captureWarnings(True)
    click.get_current_context().call_on_close(lambda: logging.captureWarnings(False))


def _end_as_on_ctrl_c(*names: str) -> None:
    """A process that just dies resets its connection, and that mutes PAGI World."""
    for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
        on_main_thread = threading.current_thread() is threading.main_thread()
        # A signal that is being ignored, as SIGHUP is under `nohup`, stays ignored.
        if on_main_thread and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
            undo = functools.partial(signal.signal, number, signal.SIG_DFL)
            click.get_current_context().call_on_close(undo)
