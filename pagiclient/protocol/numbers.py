"""Numbers as PAGI World reads and writes them. It keeps them as 32-bit floats."""

import math
import re
import struct
from array import array

LARGEST = 3.4028234e38
_SINGLE = struct.Struct("f")
_NUMBER = re.compile(r"\s*([+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?|NaN|-?Infinity)\s*", re.ASCII)
_INTEGER = re.compile(r"\s*[+-]?\d{1,10}\s*", re.ASCII)
_JSON_SPELLINGS = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def single(value: float) -> float:
    """Round to 32 bits."""
    if abs(value) > LARGEST:
        return math.copysign(math.inf, value)
    rounded: float = _SINGLE.unpack(_SINGLE.pack(value))[0]
    return rounded


def read_number(field: str) -> float:
    """Read a number in a request as strictly as the world does, or raise `ValueError`."""
    if field == "0":  # two of the three numbers of most pushes
        return 0.0
    if not _NUMBER.fullmatch(field):
        stray = re.search(r"[^\d\s.eE+-]", field)
        raise ValueError(f"Unknown char: {stray[0]}" if stray else "Invalid format.")
    if abs(number := float(field)) > LARGEST and "Infinity" not in field:
        raise ValueError("Number overflow.")
    return number


def read_integer(field: str) -> int:
    if not _INTEGER.fullmatch(field) or not -(2**31) <= int(field) < 2**31:
        raise ValueError("Input string was not in the correct format")
    return int(field)


def request_number(value: float) -> str:
    """Nine digits are all that 32 bits hold, and hide how machines differ in the last bit."""
    return f"{float(value):.9g}"


def text_numbers(*values: float) -> str:
    """Write numbers as the text dialect's replies do: 32 bits, with commas between them."""
    digits = ",".join([f"{value:.7G}" if value else "0" for value in array("f", values)])
    return digits.replace("NAN", "NaN").replace("INF", "Infinity") if "N" in digits else digits


def json_number(value: float) -> str:
    """Write a number as the JSON dialect's replies do: 32 bits, widened to a double."""
    digits = repr(single(value))
    return _JSON_SPELLINGS.get(digits, digits)
