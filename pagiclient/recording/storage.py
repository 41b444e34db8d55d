"""The bytes of a recording, which may end anywhere if its writer was killed.

A gzipped recording is a chain of complete pieces of gzip data, called members, which each hold
whole lines. A boundary is the end of a member, or the end of a line in a plain recording. All that
comes before the last boundary is intact, so an unfinished end can be cut off there.
"""

import zlib
from collections.abc import Iterator
from typing import BinaryIO

MAX_RECORD = 2**26
_CHUNK = 2**18
_GZIP = 16 + zlib.MAX_WBITS


def is_gzipped(file: BinaryIO) -> bool:
    file.seek(0)
    return file.read(1) == b"\x1f"


def pack(lines: bytes, gzipped: bool) -> bytes:
    return zlib.compress(lines, wbits=_GZIP) if gzipped else lines


def read_pieces(file: BinaryIO) -> Iterator[tuple[bytes, int | None]]:
    """Yield the content in pieces, each with the file offset after it if that is a boundary."""
    pieces = _gzip_pieces if is_gzipped(file) else _plain_pieces
    file.seek(0)
    return pieces(file)


def _plain_pieces(file: BinaryIO) -> Iterator[tuple[bytes, int | None]]:
    while chunk := file.read(_CHUNK):
        whole = chunk.rfind(b"\n") + 1
        if whole:
            yield chunk[:whole], file.tell() - len(chunk) + whole
        if whole < len(chunk):
            yield chunk[whole:], None


def _gzip_pieces(file: BinaryIO) -> Iterator[tuple[bytes, int | None]]:
    member, unread = zlib.decompressobj(_GZIP), b""
    while unread := unread or file.read(_CHUNK // 16):
        piece = member.decompress(unread)  # at most about 1,000 times as long
        if member.eof:
            member, unread = zlib.decompressobj(_GZIP), member.unused_data
            yield piece, file.tell() - len(unread)
        else:
            unread = b""
            yield piece, None
