"""What the world does to text: it reads and writes ASCII only."""

from mocks.sim.remarks import ScriptError

MAX_NAME = 1500  # keeps a vision map, which may repeat a name 651 times, under a megabyte


def check_name(name: str) -> None:
    if len(name) > MAX_NAME:
        raise ScriptError(f"the simulator keeps names and speech of up to {MAX_NAME:,} characters")


def to_ascii(text: str) -> str:
    return text if text.isascii() else text.encode("ascii", "replace").decode()


def ascii_line(text: str) -> str:
    """For text that did not come over the wire, where a newline would forge a second message."""
    return to_ascii(" ".join(text.splitlines()))
