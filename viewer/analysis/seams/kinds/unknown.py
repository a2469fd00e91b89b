"""A break that passes no kind's test."""

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule

RULE = SeamRule(
    SeamKind.UNKNOWN,
    cause="The layer breaks along these borders, but the break does not look like any of the usual mistakes.",
    remedy="Look at its profile, and at what is done to each chunk or tile on its own.",
    noun="a break of unknown cause",
)
