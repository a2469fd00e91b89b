"""The faults of a saved world's chunks. Its engine finds them, from what the chunks say of themselves."""

from viewer.analysis.seams.kinds.rule import SeamKind, SeamRule

_PRUNE = "Back the save up. Then delete these chunks with a pruning tool, so that the game makes them anew."
_RESTORE = "Restore the file from a backup, or else delete these chunks, so that the game makes them anew."

RULES = (
    SeamRule(
        SeamKind.FOREIGN_CHUNK,
        cause="The chunk probably comes from another world, or was generated again after a change of seed,"
        " pack or version.",
        remedy=_PRUNE,
    ),
    SeamRule(
        SeamKind.DIFFERS_FROM_SEED,
        cause="These chunks were generated with another seed or pack, blended into older ones, or edited.",
        remedy="If they look right, mark this as intended. If not, back the save up and delete them with a "
        "pruning tool.",
        noun="biomes that are not the seed's",
    ),
    SeamRule(
        SeamKind.DAMAGED_CHUNK,
        cause="The usual causes are a crash, a full disk, and a copy made while the game was writing.",
        remedy=_RESTORE,
        noun="damage",
    ),
    SeamRule(
        SeamKind.MISPLACED_CHUNK,
        cause="The region file's header is damaged, or the file was renamed.",
        remedy=_RESTORE,
        noun="land from another place",
    ),
    SeamRule(
        SeamKind.WALL_TO_COME,
        cause="The game blends new chunks into old ones only after an upgrade, and not after a change of seed"
        " or pack.",
        remedy="Before the change, generate all the land that players will reach, or prune what is unused.",
    ),
)
