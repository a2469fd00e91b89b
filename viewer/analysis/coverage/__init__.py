"""How much of a world is what, and in what patches. docs/reference/coverage.md describes the results."""

from viewer.analysis.coverage.conditions import Condition, Is, passing
from viewer.analysis.coverage.distributions import Histogram, Scatter, scatter
from viewer.analysis.coverage.estimate import Estimate, percent
from viewer.analysis.coverage.grammar import parse_condition
from viewer.analysis.coverage.measuring import Coverage, measure_coverage, usual_layers
from viewer.analysis.coverage.nearest import Search, nearest_patch
from viewer.analysis.coverage.scope import QUICK, SampleDomain, Scope
from viewer.analysis.coverage.tables import (
    as_json,
    comparison_table,
    coverage_caption,
    coverage_tables,
    histogram_table,
)

__all__ = [
    "QUICK",
    "Condition",
    "Coverage",
    "Estimate",
    "Histogram",
    "Is",
    "SampleDomain",
    "Scatter",
    "Scope",
    "Search",
    "as_json",
    "comparison_table",
    "coverage_caption",
    "coverage_tables",
    "histogram_table",
    "measure_coverage",
    "nearest_patch",
    "parse_condition",
    "passing",
    "percent",
    "scatter",
    "usual_layers",
]
