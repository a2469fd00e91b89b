"""An edge mismatch: two tiles' copies of a shared edge differ. The world itself compares them."""

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule

RULE = SeamRule(
    SeamKind.EDGE_MISMATCH,
    cause="Two tiles hold different copies of the edge that they share, so they were probably exported "
    "at different times or processed one by one.",
    remedy="Export the tiles again in one go, or let Mend write a corrected copy.",
)
