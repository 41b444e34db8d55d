"""Force expressions such as `[350*(1-LPx)]`, with the flaws of PAGI World's parser.

One level of parentheses holds one operator. Of a longer chain, only the first operand, the last
operator and the last operand count. A missing last operand is 0, and a parenthesis that is never
opened or never closed does no harm.
"""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple

from mocks.sim.remarks import Remark
from pagiclient.protocol.commands import Amount
from pagiclient.protocol.numbers import read_number, single

MAX_DEPTH = 50
MAX_LENGTH = 10_000
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "^": math.pow,
}


class Operation(NamedTuple):
    left: "Expression"
    symbol: str
    right: "Expression"


Expression = float | str | Operation
"""A string is the name of an aspect, which is only looked up when the value is needed."""


def parse(amount: Amount, remark: Remark) -> Expression:
    """Raises `ValueError` where PAGI World's parser gives up."""
    if not isinstance(amount, str):
        return single(amount)
    if len(amount) > MAX_LENGTH:
        raise ValueError(f"the simulator reads expressions of up to {MAX_LENGTH:,} characters")
    return _parse("".join(amount[1:-1].split()), remark, MAX_DEPTH)


def _parse(text: str, remark: Remark, depth_left: int) -> Expression:
    if not depth_left:
        raise ValueError(f"the simulator reads expressions up to {MAX_DEPTH} levels deep")
    operands, symbols = _split(text)
    first, last = operands[0], operands[-1]
    if first.startswith("-("):  # read as -1*(...), which lengthens the chain
        first, last, symbols = "-1", last if symbols else last[1:], ["*", *symbols]
    if not symbols:
        if first.startswith("(") and not _is_group(inner := _unwrap(first)):
            return _parse(inner, remark, depth_left - 1)
        return _number_or_aspect(first)
    if not first:
        raise ValueError(f"{text} starts with an operator")
    if first.startswith("(") and not _split(_unwrap(first))[1]:
        raise ValueError(f"{text} starts with a lone value in parentheses")
    if len(symbols) > 1:
        remark(
            f"PAGI World drops the middle of {text} and reads {first}{symbols[-1]}{last}; "
            "put each operation in its own parentheses"
        )
    left, right = (_parse(operand, remark, depth_left - 1) for operand in (first, last))
    return Operation(left, symbols[-1], right)


def _split(text: str) -> tuple[list[str], list[str]]:
    """Cut at the operators outside all parentheses."""
    operands, symbols, depth = [""], [], 0
    for char in text:
        is_sign = char == "-" and not operands[-1]
        if not depth and char in _OPERATORS and not is_sign:
            operands.append("")
            symbols.append(char)
        elif depth or char != ")":
            depth += (char == "(") - (char == ")")
            operands[-1] += char
    return operands, symbols


def _unwrap(group: str) -> str:
    return group[1:].removesuffix(")")


def _is_group(text: str) -> bool:
    return text.startswith("(") and not _split(text)[1]


def _number_or_aspect(text: str) -> float | str:
    try:
        return single(read_number(text or "0"))
    except ValueError:
        return text


def evaluate(expression: Expression, aspect: Callable[[str], float]) -> float:
    """Work in 32 bits. Whatever has no finite value comes out as NaN or infinite."""
    if isinstance(expression, str):
        return single(aspect(expression))
    if not isinstance(expression, Operation):
        return expression
    left, right = evaluate(expression.left, aspect), evaluate(expression.right, aspect)
    try:
        return single(_OPERATORS[expression.symbol](left, right))
    except (ArithmeticError, ValueError):
        return math.nan
