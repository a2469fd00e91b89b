"""Seeded damage to a file: to its bytes, to its words, or to one of its JSON values."""

import json
import re
from contextlib import suppress

_WORD = re.compile(rb'"[^"\n]*"|-?\d[\w.]*|\w+|\s+|.', re.DOTALL)
_NUMBERS = [0, -1, 2, 0.5, 1e-320, 1e308, -1e308, 2**31, 2**63, -(2**63), 10**63, 10**400]
_TEXTS = ["", " ", "é", "\0", "\ud800", "²", "٣", "../x", "a:b", "x" * 300, "1/0", "1e999", "9" * 64, "{}%s"]
_VALUES = [None, True, [], {}, [[]], [None], {"": 0}, *_NUMBERS, *_TEXTS]
_WORDS = [
    *(json.dumps(value).encode() for value in _VALUES),
    *b"nan inf 1e999 1979-05-27 07:32:00 \xff \xef\xbb\xbf \r \0 [[ ]] -- ... \\ ' \"".split(b" "),
    b"9" * 5000,
    b"0x" + b"f" * 5000,
    b"[" * 2000,
    b"a." * 2000,
]


def mutated(content, draw):
    for _ in range(draw.choice([1, 1, 2, 3])):
        content = draw.choice([_bytes_changed, _word_changed, _word_changed, _value_changed, _value_changed])(
            content or b" ", draw
        )
    return content


def _bytes_changed(content, draw):
    start = draw.randrange(len(content))
    stop = start + draw.choice([0, 1, 1, 8, len(content)])
    return content[:start] + draw.randbytes(draw.randrange(3)) + content[stop:]


def _word_changed(content, draw):
    words = _WORD.findall(content)
    words[draw.randrange(len(words))] = draw.choice(draw.choice([words, _WORDS]))
    return b"".join(words)


def _value_changed(content, draw):
    with suppress(ValueError, RecursionError, IndexError):
        root = json.loads(content)
        places = list(_places(root))
        (owner, key), (other, other_key) = draw.choice(places), draw.choice(places)
        if draw.random() < 0.15:
            del owner[key]
        else:
            owner[key] = draw.choice([other[other_key], *draw.sample(_VALUES, 2)])
        return json.dumps(root).encode()
    return _like_word_changed(content, draw)


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _like_word_changed(content, draw):
    """A word for one of its own kind, which gets past the grammar."""
    words = _WORD.findall(content)
    place = draw.randrange(len(words))
    kind = _kind(words[place])
    words[place] = draw.choice([word for word in (*words, *_WORDS) if _kind(word) == kind])
    return b"".join(words)


def _kind(word):
    first = word.lstrip(b"-")[:1]
    return first.isdigit(), first.isalpha(), first.isspace(), first == b'"'
