"""How much one field's script may ask for. docs/reference/lua.md lists these for authors."""

SOURCE_BYTES = 1 << 20
NESTING = 100
CALL_DEPTH = 1000
STRING_BYTES = 1 << 20
LIST_LENGTH = 1 << 17  # arguments or results of one call

STEPS = 6_000_000
"""A step is about one token of the script run once, or a fifth of a microsecond."""

OPERATIONS = 60_000
"""Operations on values that depend on the sample. Each adds a few nodes to the graph."""

ROUNDS = (512, 32, 8)
"""How far a loop or a recursion is unrolled when the sample decides its end: the first of these that fits."""

COUNTED_ROUNDS = 4096
"""A `for` loop with a known count up to this is unrolled in full, however it may be left."""

CASES = 1024
"""How many values a dependent integer may have where each must be tried in turn."""
