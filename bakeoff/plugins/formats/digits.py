"""Compiled code that reads a plain number from bytes, to the same bits as Python's `float`."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from bakeoff.core.numeric.kernels import helper

ZERO, NINE, PLUS, MINUS, SMALL_E, CAPITAL_E = b"09+-eE"
# Looked up, because the processor cannot foresee a branch on the sign.
SIGNS = np.where(np.arange(256) == MINUS, -1.0, 1.0)
TEN = np.uint64(10)
FULL = np.uint64(10**18)  # one more digit might not fit in 64 bits
ROOM_FOR_EIGHT = np.uint64(10**11)
EACH_BYTE = 0x0101010101010101
EXACT_DIGITS = np.uint64(2**53)
EXACT_POWERS = np.array([float(10**exponent) for exponent in range(23)])
REACH = 270  # within 10^REACH, no partial product overflows or loses bits


def _split_power(exponent: int) -> tuple[float, float]:
    """A power of ten as its first 28 bits and the remainder."""
    power = Fraction(10) ** exponent
    fraction, scale = math.frexp(power)
    leading = math.ldexp(round(fraction * 2**28), scale - 28)
    return leading, float(power - Fraction(leading))


SPLIT_POWERS = np.array([_split_power(exponent) for exponent in range(-REACH, REACH + 1)])


@helper
def byte_at(text: Any, at: int) -> int:
    """`text[at]`, without the test for a negative index."""
    return int(np.int64(text[np.uint64(at)]))


@helper
def read_number(text: Any, start: int, mark: int) -> tuple[float, int]:
    """The number at `start`, and where it ends; NaN if there is none, or its last bit is unsure."""
    sign, first = _read_sign(text, start)
    digits, dropped, at = _read_digits(text, first, np.uint64(0), 0)
    count, exponent = at - first, 0
    if byte_at(text, at) == mark:
        first = at + 1
        digits, at = _read_eights(text, first, digits)
        digits, dropped, at = _read_digits(text, at, digits, dropped)
        count, exponent = count + at - first, first - at
    if count == 0:
        return math.nan, start
    if byte_at(text, at) == SMALL_E or byte_at(text, at) == CAPITAL_E:
        direction, first = _read_sign(text, at + 1)
        power, _, at = _read_digits(text, first, np.uint64(0), 0)
        if not 0 < at - first < 10:
            return math.nan, start
        exponent += int(direction * power)
    return sign * _times_power(digits, exponent + dropped, dropped > 0), at


@helper
def _read_sign(text: Any, at: int) -> tuple[float, int]:
    byte = byte_at(text, at)
    return SIGNS[byte], at + ((byte == MINUS) | (byte == PLUS))


@helper
def _read_digits(text: Any, at: int, digits: Any, dropped: int) -> tuple[Any, int, int]:
    """Append a run of digits to `digits`, and count those for which it has no room."""
    while ZERO <= byte_at(text, at) <= NINE:
        if digits < FULL:
            digits = digits * TEN + np.uint64(byte_at(text, at) - ZERO)
        else:
            dropped += 1
        at += 1
    return digits, dropped, at


@helper
def _read_eights(text: Any, at: int, digits: Any) -> tuple[Any, int]:
    """Append digits eight at a time, as the bytes of one integer, while they surely fit."""
    while at + 8 <= len(text) and digits < ROOM_FOR_EIGHT:
        word = np.int64(0)
        for place in range(8):
            word |= np.int64(byte_at(text, at + place)) << (8 * place)
        word ^= ZERO * EACH_BYTE
        if (word | (word + 6 * EACH_BYTE)) & ~(15 * EACH_BYTE):  # a byte is above 9
            break
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF
        word = (word * 10_000 + (word >> 32)) & 0xFFFFFFFF
        digits, at = digits * np.uint64(10**8) + np.uint64(word), at + 8
    return digits, at


@helper
def _times_power(digits: Any, exponent: int, cut_short: bool) -> Any:
    whole = float(digits)
    if digits <= EXACT_DIGITS and abs(exponent) < len(EXACT_POWERS):
        # Both numbers are exact, so the one operation rounds correctly.
        return whole / EXACT_POWERS[-exponent] if exponent < 0 else whole * EXACT_POWERS[exponent]
    if abs(exponent) > REACH:
        return math.nan
    # 24 bits times 28 is exact. The rest is 2^23 times smaller, and so is its rounding error.
    leading = np.float64(np.float32(whole))
    trailing = np.int64(digits - np.uint64(leading))
    power, remainder = SPLIT_POWERS[exponent + REACH, 0], SPLIT_POWERS[exponent + REACH, 1]
    exact, rest = leading * power, trailing * power + whole * remainder
    doubt = exact * (2.0**-59 if cut_short else 2.0**-73)
    lowest, highest = exact + (rest - doubt), exact + (rest + doubt)
    return lowest if lowest == highest else math.nan
