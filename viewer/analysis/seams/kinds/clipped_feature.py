"""A clipped feature: a break along about one edge or less, with the same ground around it."""

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule

_MOST_OF_A_LINE = 0.4  # with more, the chunks disagree in general and not about some features


def are_clipped(faulty: int, length: int) -> bool:
    """Whether breaks that take up `faulty` of some borders' `length` are those of separate features."""
    return faulty < _MOST_OF_A_LINE * length


RULE = SeamRule(
    SeamKind.CLIPPED_FEATURE,
    cause="A feature is probably placed by one chunk and unknown to the neighbour that it reaches into.",
    remedy="Let each chunk also place the features of its neighbours, as far out as the largest one reaches.",
)
