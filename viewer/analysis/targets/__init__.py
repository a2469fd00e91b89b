"""What a world should be like, and whether it is. docs/reference/coverage.md describes the file."""

from viewer.analysis.targets.evaluating import Evaluation, evaluate_targets, evaluation_json
from viewer.analysis.targets.reading import load_targets, parse_targets, unsaved_targets
from viewer.analysis.targets.starter import starter_text
from viewer.analysis.targets.target import Target, bands_of

__all__ = [
    "Evaluation",
    "Target",
    "bands_of",
    "evaluate_targets",
    "evaluation_json",
    "load_targets",
    "parse_targets",
    "starter_text",
    "unsaved_targets",
]
