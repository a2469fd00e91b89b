"""`string` and `utf8`. They work on known strings; a choice of strings is tried case by case."""

import math
import re
from functools import partial

from viewer.compute.graph import apply, both, select
from viewer.compute.jit.ops import Op
from viewer.engines.omnigrid.lua import limits, numbers, operators, tables
from viewer.engines.omnigrid.lua.calls import call
from viewer.engines.omnigrid.lua.errors import LuaError, Unsupported
from viewer.engines.omnigrid.lua.library.base import to_string
from viewer.engines.omnigrid.lua.library.builtin import Arguments, Builtin, Library
from viewer.engines.omnigrid.lua.library.patterns import Match, Pattern
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.numbers import Number, Numeric
from viewer.engines.omnigrid.lua.tokens import utf8_bytes
from viewer.engines.omnigrid.lua.values import (
    Cell,
    Function,
    LuaTable,
    UnknownText,
    Value,
    first,
    is_true,
    number_text,
)

STRING = Library()
STRING.refuse("string.", "dump pack packsize unpack")
STRING.define("len")(lambda args: [len(args.string(0))])
STRING.define("reverse")(lambda args: [args.string(0)[::-1]])
STRING.define("upper")(lambda args: [args.string(0).encode("latin-1").upper().decode("latin-1")])
STRING.define("lower")(lambda args: [args.string(0).encode("latin-1").lower().decode("latin-1")])

UTF8 = Library(charpattern="[\0-\x7f\xc2-\xfd][\x80-\xbf]*")
UTF8.refuse("utf8.", "codepoint codes len offset")

_PLACEHOLDER = re.compile(r"(%[-+ #0]*\d{0,2}(?:\.\d{0,2})?.?)", re.DOTALL | re.ASCII)
_LONGEST_PLACEHOLDER = 22
_VALID = re.compile(
    r"%(?:-*+(?!0)(?:\d*[cp]|[\d.]*s)|[-+ 0]*+[\d.]*[di]|[-0]*+[\d.]*u|[-#0]*+[\d.]*[oxX]|.*[aAeEfgG]|q)"
)
"""Lua allows each conversion only some of the flags."""
_UNLIKE_C = re.compile(r".*[aApq]|.*(?:#|\.(?![1-9])).*[diuoxX]")
"""What Python's formatting lacks, or does in another way."""
_FIXED_POINT = re.compile(r"%[-+ 0]*\d*(?:\.(\d|1[01]))?f")
_UNIT_STEPS = 1.5 * 2**52  # floats of this size are whole
_SPLITTER = 2.0**27 + 1


def _start(text: str, position: int) -> int:
    """Lua's position of a first character as a Python index."""
    return position - 1 if position > 0 else max(len(text) + position, 0) if position else 0


def _slice(text: str, start: int, end: int) -> str:
    return text[_start(text, start) : end if end >= 0 else max(len(text) + end + 1, 0)]


STRING.define("sub")(lambda args: [_slice(args.string(0), args.known_integer(1), args.known_integer(2, -1))])


@STRING.define("byte")
def _byte(args: Arguments) -> list[Value]:
    start = args.known_integer(1, 1)
    text = _slice(args.string(0), start, args.known_integer(2, start))
    args.machine.spend(len(text))
    return [*map(ord, text)]


def _codes(args: Arguments, limit: int) -> list[int]:
    args.machine.spend(10 * len(args))
    codes = [args.known_integer(position) for position in range(len(args))]
    for position, code in enumerate(codes):
        if not 0 <= code < limit:
            raise args.error(position, "value out of range")
    return codes


STRING.define("char")(lambda args: ["".join(map(chr, _codes(args, 256)))])
UTF8.define("char")(lambda args: ["".join(map(utf8_bytes, _codes(args, 2**31)))])


@STRING.define("rep")
def _rep(args: Arguments) -> list[Value]:
    text, count, separator = args.string(0), args.known_integer(1), args.string(2, "")
    if count <= 0:
        return [""]
    operators.reserve_string(args.machine, len(text) * count + len(separator) * (count - 1))
    return [(text + separator) * (count - 1) + text]


@STRING.define("format")
def _format(args: Arguments) -> list[Value]:
    parts: list[Value] = []
    position = 0
    for number, part in enumerate(_PLACEHOLDER.split(args.string(0))):
        args.machine.spend(10)
        if number % 2 == 0 or part == "%%":
            parts.append(part.replace("%%", "%"))
        else:
            position += 1
            args.any(position)
            parts.append(_formatted(args, position, part))
    return [operators.concatenate(args.machine, parts)]


def _formatted(args: Arguments, position: int, placeholder: str) -> Value:
    if len(placeholder) > _LONGEST_PLACEHOLDER or not _VALID.fullmatch(placeholder):
        raise LuaError(f"invalid conversion '{placeholder[:40]}' to 'format'")
    if _UNLIKE_C.fullmatch(placeholder):
        raise Unsupported(f"'{placeholder}' in string.format is not supported")
    kind = placeholder[-1]
    if kind == "s":
        return args.machine.each(
            to_string(args.machine, args.values[position]), partial(_padded, placeholder)
        )[0]
    if kind in "eEfgG":
        real = args.number(position)
        if isinstance(real, Number) and (fixed := _FIXED_POINT.fullmatch(placeholder)):
            args.machine.grow(20)
            return number_text(_to_decimals(real, int(fixed[1] or 6)))
        if isinstance(real, Number) or real != real:
            return UnknownText()
        return (_padding_with_spaces(placeholder) if math.isinf(real) else placeholder) % real
    if "." in placeholder:
        placeholder = _padding_with_spaces(placeholder)

    def write(whole: int) -> str:
        return placeholder % (whole if kind in "di" else whole % (256 if kind == "c" else 2**64))

    value = args.integer(position)
    if isinstance(value, Number):
        text = operators.text_of_each(args.machine, value, write)
        return text if text is not None else number_text(value) if kind in "di" else UnknownText()
    return write(int(value))


def _padding_with_spaces(placeholder: str) -> str:
    """Removes the flag 0 where it has no effect.

    C passes over the flag 0 for an infinity, and for an integer with a precision.
    """
    return re.sub(r"^%[-+ #0]*", lambda flags: flags[0].replace("0", ""), placeholder)


def _to_decimals(value: Number, count: int) -> Numeric:
    """Rounds as C does: by the float's exact value, and a true tie to even. `count` is at most 11."""
    x, scale = value.real, 10.0**count
    scaled = x * scale
    nearest = (scaled + _UNIT_STEPS) - _UNIT_STEPS
    high = x * _SPLITTER - (x * _SPLITTER - x)
    lost = (high * scale - scaled) + (x - high) * scale  # by rounding `scaled`: Dekker's exact product
    rest = scaled - nearest
    passes_tie = both(apply(Op.EQ, apply(Op.ABS, rest), 0.5), apply(Op.LT, 0, rest * lost))
    whole = select(passes_tie, scaled + rest, nearest)
    real = select(apply(Op.LT, apply(Op.ABS, scaled), 2.0**51), whole / scale, x)
    result = Number(real, value.span._replace(low=value.span.low - 1, high=value.span.high + 1))
    return result if count else numbers.rounded(Op.FLOOR, result)


def _padded(placeholder: str, text: Value) -> list[Value]:
    if isinstance(text, UnknownText):
        return [UnknownText(text) if "." in placeholder else text]
    return [placeholder % (text,)]


def _captures(text: str, match: Match) -> list[Value]:
    return [*match.captures] or [text[match.start : match.end]]


@STRING.define("find")
def _find(args: Arguments) -> list[Value]:
    text, pattern = args.string(0), args.string(1)
    start, plain = _start(text, args.known_integer(2, 1)), args.plain(3)
    if is_true(plain) or not re.search(r"[\^$*+?.(\[%-]", pattern):
        found = text.find(pattern, start)
        return [found + 1, found + len(pattern)] if found >= 0 else [None]
    match = next(Pattern(args.machine, pattern).matches(text, start), None)
    return [match.start + 1, match.end, *match.captures] if match else [None]


@STRING.define("match")
def _match(args: Arguments) -> list[Value]:
    text, pattern = args.string(0), args.string(1)
    match = next(Pattern(args.machine, pattern).matches(text, _start(text, args.known_integer(2, 1))), None)
    return _captures(text, match) if match else [None]


@STRING.define("gmatch")
def _gmatch(args: Arguments) -> list[Value]:
    machine, text, pattern = args.machine, args.string(0), args.string(1)
    start = _start(text, args.known_integer(2, 1))
    matches = list(Pattern(machine, "%" + pattern if pattern[:1] == "^" else pattern).matches(text, start))
    taken = Cell(0, machine.epoch, "a gmatch iterator")

    def take(args: Arguments) -> list[Value]:
        count = args.known_integer(0)
        machine.write(taken, min(count + 1, len(matches)))
        return _captures(text, matches[count]) if count < len(matches) else []

    return [Builtin("gmatch", lambda _: Builtin("gmatch", take).invoke(machine, [taken.value]))]


@STRING.define("gsub")
def _gsub(args: Arguments) -> list[Value]:
    machine, text, pattern = args.machine, args.string(0), args.string(1)
    source = args.plain(2)
    replacement = source if isinstance(source, LuaTable | Function) else args.string(2)
    most = args.known_integer(3, limits.STRING_BYTES + 1)
    parts: list[Value] = []
    end = 0
    for _, match in zip(range(most), Pattern(machine, pattern).matches(text), strict=False):
        parts += text[end : match.start], _replaced(machine, text, match, replacement)
        end = match.end
    return [operators.concatenate(machine, [*parts, text[end:]]), len(parts) // 2]


def _replaced(machine: Machine, text: str, match: Match, replacement: str | LuaTable | Function) -> Value:
    whole, captures = text[match.start : match.end], _captures(text, match)
    if isinstance(replacement, str):
        machine.spend(4 * len(replacement))
        meanings: dict[str, Value] = {f"%{number}": value for number, value in enumerate([whole, *captures])}
        meanings["%%"] = "%"
        parts = re.split(r"(%.?)", replacement)
        if any(part not in meanings for part in parts[1::2]):
            raise LuaError("invalid use of '%' in replacement string")
        return operators.concatenate(machine, [meanings.get(part, part) for part in parts])
    if isinstance(replacement, LuaTable):
        value = tables.index(machine, replacement, captures[0])
    else:
        value = first(call(machine, replacement, captures))
    return machine.each(value, lambda each: [each if is_true(each) else whole])[0]
