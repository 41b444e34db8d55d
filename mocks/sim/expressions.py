"""Force expressions such as `[350*(1-LPx)]`, with the flaws of PAGI World's parser.

One level of parentheses holds one operator. Of a longer chain, only the first operand, the last
operator and the last operand count. A missing last operand is 0. A minus sign opens a level of its
own, `-1 * ...`, which a number or an aspect closes but a group does not.
"""

import math
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from mocks.sim.remarks import FormatError, Remark
from pagiclient.protocol.commands import Amount
from pagiclient.protocol.numbers import read_number, single

MAX_DEPTH = 50
MAX_LENGTH = 10_000
_PUNCTUATION = re.compile(r"([-+*/%^()])")


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _remainder(a: float, b: float) -> float:
    return math.fmod(a, b) if b and math.isfinite(a) else math.nan


def _power(a: float, b: float) -> float:
    if -math.inf < a < 0 and b % 1 > 0:
        return math.nan
    try:
        return math.pow(a, b)
    except (OverflowError, ValueError):  # too large, or zero to a negative power
        return math.copysign(math.inf, a if b % 2 == 1 else 1)


# Where Python would raise, these give an infinity or NaN, as IEEE 754 says.
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
    "^": _power,
}


class Operation(NamedTuple):
    left: "Expression"
    symbol: str
    right: "Expression"


Expression = float | str | Operation
"""A string is the name of an aspect, which is only looked up when the value is needed."""


class _Level(NamedTuple):
    """An operation that waits for its right operand; just after a `(`, for its operator too."""

    left: Expression = 0.0
    symbol: str = ""
    is_sign: bool = False


def parse(amount: Amount, remark: Remark) -> Expression:
    """Raises `FormatError` where PAGI World's parser gives up."""
    if not isinstance(amount, str):
        return single(amount)
    if len(amount) > MAX_LENGTH:
        raise FormatError(f"the simulator reads expressions of up to {MAX_LENGTH:,} characters")
    if amount.count(")") - amount.count("(") > MAX_DEPTH:
        raise FormatError(f"{amount} closes parentheses that it never opened")
    parser = _Parser(amount, remark)
    for token in filter(None, map(str.strip, _PUNCTUATION.split(amount[1:-1]))):
        parser.read(token)
    return parser.finish()


class _Parser:
    def __init__(self, text: str, remark: Remark) -> None:
        self._text, self._remark = text, remark
        self._levels: list[_Level] = []
        self._operand: Expression | None = None
        self._forgot_group = False

    def read(self, token: str) -> None:
        if token in _OPERATORS:
            self._read_operator(token)
        elif token == ")":
            if not self._levels:
                raise FormatError(f"{self._text} closes a parenthesis that it never opened")
            self._close_level()
        elif self._operand is not None:
            raise FormatError(f"{self._text} lacks an operator before {token}")
        elif token == "(":
            self._open_level(_Level())
        else:
            self._operand = _number_or_aspect(token)
            while self._levels and self._levels[-1].is_sign:
                self._close_level()

    def finish(self) -> Expression:
        while self._levels and self._levels[-1].symbol:
            self._close_level()
        if self._levels or (self._forgot_group and self._operand is None):
            return self._text  # fails only when it is worked out, like an unknown aspect
        return self._operand_or_zero()

    def _read_operator(self, symbol: str) -> None:
        operand, self._operand = self._operand, None
        if operand is None and symbol == "-":
            self._open_level(_Level(-1.0, "*", is_sign=True))
        elif operand is None:
            raise FormatError(f"{self._text} has no operand that counts before {symbol}")
        elif not self._levels:
            self._open_level(_Level(operand, symbol))
        elif not self._levels[-1].symbol:
            self._levels[-1] = _Level(operand, symbol)
        else:
            self._levels[-1] = self._levels[-1]._replace(symbol=symbol)
            self._remark(
                f"PAGI World drops the middle of a chain of operations in {self._text}, so that "
                "2+3*4 reads 2*4; put each operation in its own parentheses"
            )

    def _open_level(self, level: _Level) -> None:
        if len(self._levels) == MAX_DEPTH:
            raise FormatError(f"the simulator reads expressions up to {MAX_DEPTH} levels deep")
        self._levels.append(level)

    def _close_level(self) -> None:
        left, symbol, _ = self._levels.pop()
        if symbol:
            self._operand = Operation(left, symbol, self._operand_or_zero())
        elif not self._levels:
            self._operand, self._forgot_group = None, True
            self._remark(f"PAGI World forgets the lone value in parentheses in {self._text}")

    def _operand_or_zero(self) -> Expression:
        return 0.0 if self._operand is None else self._operand


def _number_or_aspect(text: str) -> float | str:
    try:
        return single(read_number(text))
    except ValueError:
        return text


def evaluate(expression: Expression, aspect: Callable[[str], float]) -> float:
    """Work in 32 bits. Whatever has no finite value comes out as NaN or infinite."""
    if isinstance(expression, str):
        return single(aspect(expression))
    if not isinstance(expression, Operation):
        return expression
    left, right = evaluate(expression.left, aspect), evaluate(expression.right, aspect)
    return single(_OPERATORS[expression.symbol](left, right))
