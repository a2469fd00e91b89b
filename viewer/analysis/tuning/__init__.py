"""Fitting a pack's knobs to its targets. docs/coverage.md explains the method."""

from viewer.analysis.tuning.choosing import LOCKS, choose_knobs, knob_table, lock_of, relevant_knobs
from viewer.analysis.tuning.tuning import Change, Tuning, editable, tune

__all__ = [
    "LOCKS",
    "Change",
    "Tuning",
    "choose_knobs",
    "editable",
    "knob_table",
    "lock_of",
    "relevant_knobs",
    "tune",
]
