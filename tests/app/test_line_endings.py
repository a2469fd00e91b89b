from hypothesis import given
from hypothesis import strategies as st

from viewer.app.line_endings import shown_text, typed_text

texts = st.lists(st.sampled_from(["a", "b ", "\n", "\r\n", "\udce9", "\xa0", "é"])).map("".join)


@given(st.sampled_from(["", "\ufeff"]), texts)
def test_a_text_that_is_only_looked_at_keeps_every_byte(mark, text):
    assert typed_text(mark + text, shown_text(mark + text)) == mark + text


def test_typing_keeps_the_other_lines_and_the_files_line_ends():
    original = "\ufeff-- caf\udce9\r\nx = 1\r\ny = 2\n"
    typed = shown_text(original).replace("x = 1", "x = 5\nz = 6")
    assert typed_text(original, typed) == "\ufeff-- caf\udce9\r\nx = 5\r\nz = 6\r\ny = 2\n"
