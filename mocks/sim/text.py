"""PAGI World reads and writes ASCII only."""


def to_ascii(text: str) -> str:
    return text if text.isascii() else text.encode("ascii", "replace").decode()


def ascii_line(text: str) -> str:
    """For text that did not come over the wire, where a newline would forge a second message."""
    return to_ascii(" ".join(text.splitlines()))
