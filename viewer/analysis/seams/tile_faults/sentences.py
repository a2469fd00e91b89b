"""What is wrong with a file, in the words of a bug ticket."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from viewer.analysis.seams.tile_faults.correction import UNTURNED, Correction, Levels, Turn
from viewer.analysis.seams.tile_faults.diagnosis import Misfit, TileDiagnosis, TileFault
from viewer.core.formatting import in_words, measure_text, value_text
from viewer.core.layer import Layer

_CHANNELS = {"r": "red", "g": "green", "b": "blue", "a": "alpha"}
_TURNS = {
    Turn(flip_x=True): "is flipped left to right",
    Turn(flip_z=True): "is flipped top to bottom",
    Turn(flip_x=True, flip_z=True): "is turned by 180°",
    Turn(transposed=True): "is transposed, with x and z swapped",
    Turn(transposed=True, flip_x=True, flip_z=True): "is mirrored about its diagonal",
    Turn(transposed=True, flip_x=True): "is turned by 90°",
    Turn(transposed=True, flip_z=True): "is turned by 90°",
}
_NEGLIGIBLE = 0.02  # of what a gain does at the tile's extremes: an offset below it is not worth a mention


def fault_sentence(diagnosis: TileDiagnosis, fault: TileFault) -> str:
    """Such as "Height_x2_y1.png is 0.4% steeper and 39 higher than its neighbours", without a full stop."""
    name = diagnosis.tile_set.tiles[fault.tile].name
    if not fault.is_certain:
        other = diagnosis.tile_set.tiles[fault.unexplained[0].joint.other(fault.tile)].name
        return f"{name} and {other} disagree along their border{_amount(diagnosis, fault.unexplained)}"
    return f"{name} {fault_phrase(diagnosis, fault)}"


def fault_phrase(diagnosis: TileDiagnosis, fault: TileFault) -> str:
    """The sentence without the file's name."""
    phrases = list(_exact_phrases(diagnosis, fault.tile, fault.correction)) if fault.correction else []
    if fault.unexplained:
        summary = diagnosis.summaries[fault.tile]
        if (summary.low == summary.high).all():
            phrases.append("is blank")
        neighbours, amount = _neighbours(diagnosis, fault), _amount(diagnosis, fault.unexplained)
        phrases.append(f"does not {'quite ' * bool(fault.correction)}fit {neighbours}{amount}")
    return ", and ".join(phrases)


def group_sentence(diagnosis: TileDiagnosis, faults: Sequence[TileFault]) -> str:
    """One sentence for several files that nothing explains."""
    names = in_words([diagnosis.tile_set.tiles[fault.tile].name for fault in faults])
    misfits = [misfit for fault in faults for misfit in fault.unexplained]
    return f"{names} do not fit their neighbours{_amount(diagnosis, misfits)}"


def whole_set_sentence(diagnosis: TileDiagnosis, faults: Sequence[TileFault]) -> str:
    """One sentence for a set in which many files need a correction."""
    name, worst = diagnosis.tile_set.layer.name, faults[0]
    corrections = {fault.correction for fault in faults}
    if len(corrections) == 1 and len(faults) == len(diagnosis.summaries):
        return f"Every tile of {name} {fault_phrase(diagnosis, worst)}"
    if (
        all(
            each and each.turn == UNTURNED and not any(own.is_flip for own in each.levels)
            for each in corrections
        )
        and not diagnosis.has_sound_tiles
    ):
        return f"The tiles of {name} each have their own range of values; {fault_sentence(diagnosis, worst)}"
    return f"{len(faults):,} tiles of {name} are wrong; {fault_sentence(diagnosis, worst)}"


def _exact_phrases(diagnosis: TileDiagnosis, tile: int, correction: Correction) -> Iterator[str]:
    channels = diagnosis.tile_set.channels
    if correction.turn != UNTURNED:
        yield _TURNS[correction.turn]
    flipped = [_title(layer) for layer, each in zip(channels, correction.levels, strict=True) if each.is_flip]
    if flipped and len(channels) == 1:
        yield "has its values inverted"
    elif flipped:
        yield f"has its {in_words(flipped)} channel{'s' * (len(flipped) > 1)} flipped"
    changes = defaultdict(list)
    for channel, levels in enumerate(correction.levels):
        if levels.is_rescale:
            changes[_change(diagnosis, tile, channel, levels)].append(_title(channels[channel]))
    if [len(titles) for titles in changes.values()] == [len(channels)]:
        yield f"is {next(iter(changes))} than its neighbours"
    elif changes:
        parts = (f"{change} in {in_words(titles)}" for change, titles in changes.items())
        yield f"is {', '.join(parts)} than its neighbours"


def _change(diagnosis: TileDiagnosis, tile: int, channel: int, levels: Levels) -> str:
    """Such as "0.4% steeper and 39 higher". The offset is that of the tile's mean."""
    summary = diagnosis.summaries[tile]
    stretch = 1 / levels.gain - 1
    shift = float(summary.mean[channel]) * (1 - levels.gain) - levels.offset
    parts = [f"{value_text(100 * abs(stretch), 2)}% {'steeper' if stretch > 0 else 'flatter'}"] * bool(
        stretch
    )
    if abs(shift) >= _NEGLIGIBLE * abs(levels.gain - 1) * (summary.high[channel] - summary.low[channel]) / 2:
        amount = measure_text(abs(shift), diagnosis.tile_set.channels[channel].unit, 2)
        parts.append(f"{amount} {'higher' if shift > 0 else 'lower'}")
    return " and ".join(parts)


def _neighbours(diagnosis: TileDiagnosis, fault: TileFault) -> str:
    sides = sorted(misfit.joint.side_of(fault.tile) for misfit in fault.unexplained)
    noun = f"its neighbour{'s' * (len(sides) > 1)}"
    if len(sides) == len(diagnosis.tile_set.joints_of[fault.tile]):
        return noun
    return f"{noun} to the {in_words([side.name.lower() for side in sides])}"


def _amount(diagnosis: TileDiagnosis, misfits: Sequence[Misfit]) -> str:
    tile_set = diagnosis.tile_set
    size = measure_text(max(misfit.size for misfit in misfits), tile_set.channels[0].unit, 2)
    return "" if tile_set.holds_ids else f", by up to {size}"


def _title(channel: Layer) -> str:
    name = channel.name.rpartition(".")[2]
    return _CHANNELS.get(name, name)
