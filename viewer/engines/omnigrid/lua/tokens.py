"""Checks a script's syntax with Lua's own compiler, then cuts it into tokens."""

import re
from typing import NamedTuple

from lupa import lua54

from viewer.core.problems import InputError


class Token(NamedTuple):
    """A word or a symbol of a script, and where it stands."""

    kind: str
    """"name", "number", "string" or "eof"; for a keyword or a symbol, its text."""
    text: str
    """For a string, its value."""
    line: int
    start: int
    stop: int


_KEYWORDS = (
    "and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true"
    "|until|while"
)
_TOKEN = re.compile(
    rf"""[ \t\f\v]*+(?:
    (?P<symbol>(?:{_KEYWORDS})\b|\.\.\.?|[=~<>]=|<<|>>|//|::)
    | (?P<name>[A-Za-z_]\w*)
    | (?P<number>0[xX](?:[pP][-+]?|[\w.])*|\.?\d(?:[eE][-+]?|[\w.])*)
    | (?P<blank>\s+|\Z|--\[(?P<comment_level>=*)\[.*?\](?P=comment_level)\]|--[^\r\n]*)
    | (?P<long>\[(?P<level>=*)\[(?:\r\n?|\n\r?)?+(?P<content>.*?)\](?P=level)\])
    | (?P<string>"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')
    | (?P<other>.))""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPE = re.compile(r"\\(?:x(\w\w)|(\d{1,3})|u\{(\w+)\}|z\s*|(.))", re.DOTALL | re.ASCII)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
LINE_END = re.compile(r"\r\n?|\n\r?")
PREAMBLE = re.compile(r"(?P<mark>\ufeff)?(?P<shebang>#[^\r\n]*)?")
"""What Lua's own interpreter skips at the start of a file, but the engine does not."""


def without_preamble(source: str) -> str:
    """Blanks a byte-order mark and a first line with #. All else stays in its place."""
    return PREAMBLE.sub(lambda match: " " * len(match[0]), source, count=1)


def without_comments(source: str) -> str:
    """Blanks the comments. All else stays in its place."""
    return _TOKEN.sub(lambda match: " " * len(match[0]) if match["blank"] else match[0], source)


def check_syntax(code: bytes) -> None:
    """Compiles the script and throws the result away: it never runs."""
    runtime = lua54.LuaRuntime(encoding=None, register_eval=False, register_builtins=False)
    compiled = runtime.globals().load(code, b"=", b"t")
    if isinstance(compiled, tuple):
        place = re.match(r":(\d+): (.*)", message := compiled[1].decode(errors="replace"))
        cause, near, token = (place[2] if place else message.partition("\n")[0])[:200].partition(" near '")
        if "stack overflow" in cause:
            cause = "the script is nested too deeply"
        line = int(place[1]) if place else None
        raise InputError(f"syntax error: {cause}", line=line, detail=(near + token).lstrip())


def tokenize(source: str) -> list[Token]:
    """Cuts a source that has passed `check_syntax` into tokens."""
    tokens, line = [], 1
    for match in _TOKEN.finditer(source):
        kind = match.lastgroup or ""
        text, (start, stop) = match[kind], match.span(kind)
        if kind in ("symbol", "other"):
            tokens.append(Token(text, text, line, start, stop))
        elif kind in ("name", "number"):
            tokens.append(Token(kind, text, line, start, stop))
        else:
            if kind == "long":
                tokens.append(Token("string", _bytes(match["content"]), line, start, stop))
            elif kind == "string":
                tokens.append(Token(kind, _ESCAPE.sub(_unescape, _bytes(text[1:-1])), line, start, stop))
            line += len(LINE_END.findall(text))
    return [*tokens, Token("eof", "", line, len(source), len(source))]


def _bytes(text: str) -> str:
    return LINE_END.sub("\n", text).encode(errors="surrogateescape").decode("latin-1")


def _unescape(match: re.Match[str]) -> str:
    hexadecimal, decimal, code_point, character = match.groups()
    if code_point:
        return utf8_bytes(int(code_point, 16))
    if hexadecimal or decimal:
        return chr(int(hexadecimal, 16) if hexadecimal else int(decimal))
    return _CONTROLS.get(character, character) if character else ""


def utf8_bytes(code_point: int) -> str:
    """Encodes a code point. Lua's UTF-8 goes up to 2^31, further than Python's."""
    if code_point < 0x80:
        return chr(code_point)
    tail = ""
    while code_point > 0x3F >> len(tail):
        tail = chr(0x80 | code_point & 0x3F) + tail
        code_point >>= 6
    return chr(0xFF80 >> len(tail) & 0xFF | code_point) + tail
