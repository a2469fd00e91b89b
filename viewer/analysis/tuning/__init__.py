"""Fitting a pack's knobs to its targets.

1. Each free knob is nudged, and those with most effect are kept.
2. `fitting` minimises the misses plus the distance moved, in units of each slider's range. It aims a little
   inside each bound, and targets that were already met weigh more.
3. If not all targets can be met, the one that is furthest off is given up for the rest.
4. Knobs that the others can replace are put back, and the rest are rounded to the fewest digits that do.
5. A full evaluation corrects the fit's few samples, and another on fresh seeds confirms the result.

Effort is counted in evaluations, so the result does not depend on the machine's speed.
"""

from viewer.analysis.tuning.choosing import LOCKS, choose_knobs, knob_table, relevant_knobs
from viewer.analysis.tuning.tuning import TuningResult, editable, tune

__all__ = ["LOCKS", "TuningResult", "choose_knobs", "editable", "knob_table", "relevant_knobs", "tune"]
