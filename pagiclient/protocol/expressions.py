"""Force expressions and reflex conditions, built with Python's own operators.

The world's expressions have no precedence: `2+3*4` is 8 there. So each operation gets exactly
one pair of parentheses, and numbers are written with digits alone, since the world trips over
signs, exponents and (in some locales) decimal points.
"""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NoReturn

from pagiclient.errors import InvalidCommand
from pagiclient.protocol.json_requests import commaless_number
from pagiclient.protocol.numbers import LARGEST, request_number
from pagiclient.protocol.sensors import ASPECTS

MAX_EXPRESSION = 2000  # characters
_NO_OR = 'The world has no "or": use one reflex for each alternative.'
_OPERAND = re.compile(r"[\w.]+")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_OPERATION = r"-?#[-+*/%^]-?#"


@dataclass(frozen=True, eq=False)
class Expression:
    """A number that the world works out at the moment when it applies a force.

    Start from `aspect`, and use `+`, `-`, `*`, `/`, `**` and `%`. Comparing one aspect with a
    number gives a `Condition`. For `==` and `!=`, the world allows a difference of 0.01.

    Attributes:
        text: The expression in the world's own notation.

    Examples:
        >>> 350 * (1 - aspect("LPx"))
        <Expression [350*(1-LPx)]>
    """

    text: str

    def __str__(self) -> str:
        return f"[{self.text[1:-1] if self.text.startswith('(') else self.text}]"

    def __repr__(self) -> str:
        return f"<Expression {self}>"

    def __add__(self, other: "Expression | float") -> "Expression":
        return _combine(self, "+", other)

    def __radd__(self, other: float) -> "Expression":
        return _combine(other, "+", self)

    def __sub__(self, other: "Expression | float") -> "Expression":
        return _combine(self, "-", other)

    def __rsub__(self, other: float) -> "Expression":
        return _combine(other, "-", self)

    def __mul__(self, other: "Expression | float") -> "Expression":
        return _combine(self, "*", other)

    def __rmul__(self, other: float) -> "Expression":
        return _combine(other, "*", self)

    def __truediv__(self, other: "Expression | float") -> "Expression":
        return _combine(self, "/", other)

    def __rtruediv__(self, other: float) -> "Expression":
        return _combine(other, "/", self)

    def __pow__(self, other: "Expression | float") -> "Expression":
        return _combine(self, "^", other)

    def __rpow__(self, other: float) -> "Expression":
        return _combine(other, "^", self)

    def __mod__(self, other: "Expression | float") -> "Expression":
        return _modulo(self, other)

    def __rmod__(self, other: float) -> "Expression":
        return _modulo(other, self)

    def __neg__(self) -> "Expression":
        return 0 - self

    def __lt__(self, threshold: float) -> "Condition":
        return self._compare("<", threshold)

    def __le__(self, threshold: float) -> "Condition":
        return self._compare("{", threshold)

    def __gt__(self, threshold: float) -> "Condition":
        return self._compare(">", threshold)

    def __ge__(self, threshold: float) -> "Condition":
        return self._compare("}", threshold)

    def __eq__(self, threshold: float) -> "Condition":  # type: ignore[override]
        """Holds within 0.01, the world's own tolerance."""
        return self._compare("=", threshold)

    def __ne__(self, threshold: float) -> "Condition":  # type: ignore[override]
        return self._compare("!", threshold)

    def _compare(self, operator: str, threshold: float) -> "Condition":
        if self.text not in ASPECTS or isinstance(threshold, Expression):
            raise InvalidCommand("A condition can only compare one aspect with one number.")
        return Condition((f"{self.text}|{operator}|{commaless_number(finite(threshold))}",))


@dataclass(frozen=True)
class Condition:
    """When a reflex fires. Make one from `aspect` or `state`, or use `ALWAYS`.

    Join conditions with `&`, and negate a single one with `~`. The world has no "or", so use one
    reflex for each alternative.

    Attributes:
        terms: The tests that must all hold, in the world's own notation.

    Examples:
        >>> (aspect("B4_tmp") > 500) & ~state("brave")
        Condition(terms=('B4_tmp|>|500', '-brave'))
    """

    terms: tuple[str, ...]

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(self.terms + other.terms)

    def __or__(self, other: "Condition") -> NoReturn:
        raise InvalidCommand(_NO_OR)

    def __invert__(self) -> "Condition":
        if len(self.terms) > 1:
            raise InvalidCommand(_NO_OR)
        term = self.terms[0]
        if "|" in term:
            return Condition((term.translate(str.maketrans("<>{}=!", "}{><!=")),))
        return Condition((term[1:] if term.startswith("-") else f"-{term}",))

    def __bool__(self) -> NoReturn:
        raise InvalidCommand(
            "Only the world can test a condition. Write (a > 0) & (a < 1) and ~c, "
            "in place of `and`, `or`, `not` and 0 < a < 1."
        )


ALWAYS = Condition(("-pagi-never",))
"""The condition of a reflex that fires in every frame."""


def aspect(name: str) -> Expression:
    """A number that the world can read for itself, to use in a force or a condition.

    Args:
        name: "BPx" or "BPy" for the body's position, "Sx" or "Sy" for its velocity, and "A" for
            its angle in degrees. "LPx", "LPy", "RPx" and "RPy" place the hands. A touch code
            takes "_tmp" for temperature, "_e" for endorphins, or "_tx1" to "_tx4" for texture, as
            in "L0_tmp". A vision cell takes "_vq1" to "_vq4".

    Returns:
        An expression that you can calculate with, or compare with a number.

    Raises:
        InvalidCommand: There is no such aspect.
    """
    if name not in ASPECTS:
        raise InvalidCommand(_no_aspect(name))
    return Expression(name)


def state(name: str) -> Condition:
    """A condition that holds while a state is set. `world.states.set` sets one.

    Args:
        name: The state's name.

    Returns:
        The condition, for `world.reflexes.add`.

    Raises:
        InvalidCommand: The name starts with "-" or contains "|".
    """
    if name.startswith("-") or "|" in name:
        raise InvalidCommand(f"A state's name cannot start with - or contain |: {name!r}.")
    return Condition((name,))


def finite(value: float) -> float:
    try:
        if math.fabs(value) <= LARGEST:
            return value
    except (TypeError, OverflowError):
        pass
    raise InvalidCommand(f"{value!r} is not a number that the world can hold.")


def check_expression(expression: str) -> None:
    """Refuse a written expression unless the world is sure to compute what it says."""
    _check_length(expression)

    def operand(found: re.Match[str]) -> str:
        if found[0] not in ASPECTS and not _NUMBER.fullmatch(found[0]):
            raise InvalidCommand(_no_aspect(found[0]))
        return "#"

    shape, groups = _OPERAND.sub(operand, expression).replace(" ", ""), 1
    # A sign is known to be safe only on a number.
    bad_sign = re.search(r"[-+*/%^(\[] *- *[(A-Z]", expression)
    while groups:
        shape, groups = re.subn(rf"\({_OPERATION}\)", "#", shape)
    if "#" in expression or bad_sign or not re.fullmatch(rf"\[(-?#|{_OPERATION})\]", shape):
        raise InvalidCommand(
            f"The world would miscompute {expression!r}. Put it in square brackets, and give each "
            "inner operation exactly one pair of parentheses, as in [2+(3*BPx)] or [0-Sx]."
        )


def _combine(left: Expression | float, operator: str, right: Expression | float) -> Expression:
    text = f"({_operand(left)}{operator}{_operand(right)})"
    _check_length(text)
    return Expression(text)


def _modulo(left: Expression | float, right: Expression | float) -> Expression:
    # The world's remainder takes the sign of the left side, and Python's that of the right.
    return _combine(_combine(left, "%", right) + right, "%", right)


def _operand(value: Expression | float) -> str:
    if isinstance(value, Expression):
        return value.text
    if finite(value) < 0:
        return f"(0-{_operand(-value)})"
    top, bottom = Decimal(request_number(math.fabs(value))).as_integer_ratio()
    finite(bottom)
    return f"{top}" if bottom == 1 else f"({top}/{bottom})"


def _check_length(text: str) -> None:
    if len(text) > MAX_EXPRESSION:
        raise InvalidCommand(f"An expression can have at most {MAX_EXPRESSION:,} characters.")


def _no_aspect(name: str) -> str:
    return (
        f"{name!r} is not an aspect. Aspects look like BPx, Sy, LPx, A, B4_tmp, L0_tx1, R2_e "
        "and V15.10_vq1."
    )
