import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from viewer.core.json_text import JsonText
from viewer.core.problems import InputError

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=12,
)


def members(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from members(member, (*path, key))


@given(
    VALUES, st.sampled_from([None, 2, "\t"]), st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n"])
)
def test_every_span_holds_its_value(value, indent, mark, line_end):
    text = mark + json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", line_end)
    source = JsonText("a.json", text)
    assert source.parse() == value
    for path, member in members(value):
        span = source.span(path)
        assert json.loads(text[span.start : span.stop]) == member
        assert source.line(path) == 1 + text.count("\n", 0, span.start)


@given(st.text('{}[]",:\\ \n1e-/a\x0c\u2028'))
def test_any_text_is_read_as_json_would_or_refused(text):
    with suppress(InputError):
        assert JsonText("a.json", text).parse() == json.loads(text)


def test_the_last_of_two_equal_keys_has_the_span():
    source = JsonText("a.json", '{"a": {"b": 1},\n "a": {"c": 2}}')
    assert source.line(("a", "c")) == 2
    assert source.span(("a", "b")) == source.span(("a",))
