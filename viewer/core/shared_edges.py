"""What is left of a tile set's shared edges once one copy of each is dropped."""

from dataclasses import dataclass

from viewer.core.grid import Axis


@dataclass(frozen=True)
class EdgeMismatch:
    """Two tiles hold the same edge, and their copies differ. All places are in blocks.

    With axis "x", the border is the line x = `border`, and the copies differ from z = `start` up to `stop`.
    """

    layer: str
    axis: Axis
    border: int
    start: int
    stop: int
    size: float
    """The largest difference in the layer's units; 1 for a categorical layer."""
