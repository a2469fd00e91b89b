"""Fitting a pack's knobs to its targets. docs/reference/coverage.md explains the method."""

from viewer.analysis.tuning.choosing import LOCKS, choose_knobs, knob_table, relevant_knobs
from viewer.analysis.tuning.tuning import TuningResult, editable, tune

__all__ = ["LOCKS", "TuningResult", "choose_knobs", "editable", "knob_table", "relevant_knobs", "tune"]
