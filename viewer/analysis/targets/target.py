"""What an author wants of a world, as bounds on things that can be measured."""

from collections.abc import Iterable
from dataclasses import dataclass

from viewer.analysis.coverage import Condition


@dataclass(frozen=True)
class Target:
    """Bounds on the share of the world where `condition` holds. Three optional fields change the measure."""

    name: str
    condition: Condition
    within: Condition | None = None
    """The share is of the places where this holds."""
    against: Condition | None = None
    """The share is divided by this one's."""
    smaller_than: int | None = None
    """The share is of the condition's own area: that in patches smaller than a square of this side."""
    low: float | None = None
    high: float | None = None
    line: int | None = None

    @property
    def layers(self) -> tuple[str, ...]:
        conditions = filter(None, (self.condition, self.within, self.against))
        return tuple(dict.fromkeys(name for condition in conditions for name in condition.layers))

    @property
    def forbids(self) -> bool:
        return self.high == 0

    @property
    def is_bounded(self) -> bool:
        return self.low is not None or self.high is not None

    @property
    def measure_text(self) -> str:
        if self.smaller_than:
            return f"{self.condition}, in patches under {self.smaller_than:,} × {self.smaller_than:,}"
        if self.against:
            return f"{self.condition}, against {self.against}"
        return f"{self.condition}, within {self.within}" if self.within else str(self.condition)

    @property
    def goal_text(self) -> str:
        low, high = (None if bound is None else f"{100 * bound:.4g}%" for bound in (self.low, self.high))
        if self.forbids:
            return "none"
        if low and high:
            return f"{low} to {high}"
        return f"at least {low}" if low else f"at most {high}" if high else ""


def layers_of(targets: Iterable[Target]) -> list[str]:
    return list(dict.fromkeys(name for target in targets for name in target.layers))


def bands_of(targets: Iterable[Target]) -> dict[str, Condition]:
    """The plain shares among the targets, by name, for a coverage to show."""
    return {
        target.name: target.condition
        for target in targets
        if not (target.within or target.against or target.smaller_than or target.forbids)
    }
