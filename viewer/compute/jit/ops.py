"""The interpreter's instruction set. A register holds one float64, or one int64, for each sample."""

from enum import IntEnum, auto


class Op(IntEnum):
    """An operation of a graph."""

    CONST = 0  # params: (float,) or, for an integer register, (int,)
    Y = auto()  # the sample's y

    # Floats, by IEEE rules: nothing raises.
    ADD = auto()
    SUB = auto()
    MUL = auto()
    DIV = auto()
    NEG = auto()
    ABS = auto()
    MIN = auto()  # b if b < a else a, so a NaN in a stays and a NaN in b is dropped
    MAX = auto()  # b if b > a else a
    FLOOR = auto()
    CEIL = auto()
    SQRT = auto()
    FMOD = auto()  # C's: the result has the sign of a
    POW = auto()
    EXP = auto()
    LOG = auto()
    LOG2 = auto()
    LOG10 = auto()
    SIN = auto()
    COS = auto()
    TAN = auto()
    ASIN = auto()
    ACOS = auto()
    ATAN2 = auto()
    SINH = auto()
    COSH = auto()
    TANH = auto()

    # Truth is the float 1.0 or 0.0.
    LT = auto()
    LE = auto()
    EQ = auto()
    AND = auto()
    OR = auto()
    NOT = auto()
    SELECT = auto()  # b if a else c; picks bits, so it serves integers too and hides the other arm's NaN

    # 64-bit integers, which wrap.
    TO_INT = auto()  # of a whole float in range; any other gives 0
    TO_FLOAT = auto()
    INT_ADD = auto()
    INT_SUB = auto()
    INT_MUL = auto()
    INT_DIV = auto()  # rounds down; by zero gives 0
    INT_MOD = auto()  # has the sign of b; by zero gives 0
    INT_AND = auto()
    INT_OR = auto()
    INT_XOR = auto()
    INT_SHIFT = auto()  # logical, left by b or right by -b; 64 or more gives 0
    INT_LT = auto()  # these two give truths
    INT_EQ = auto()

    # Noise and the column search: see their constructors in `viewer.compute.graph`.
    NOISE2 = auto()
    NOISE3 = auto()
    DESCEND = auto()

    X = auto()  # the sample's x and z, for worlds small enough that floats hold them
    Z = auto()
    SINGLE = auto()  # rounds to the nearest float32
    CALL = auto()  # a routine of `viewer.compute.jit.native`
    SPREAD = auto()  # brings a value from outside into a search by column; only the scheduler makes it
