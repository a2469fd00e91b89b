"""The list of the Mods tab: findings, what claims ask and get, and what that does to each biome."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from viewer.core.formatting import counted
from viewer.core.layer import Layer, Rgb
from viewer.engines.minecraft.climate.model import Integers
from viewer.engines.minecraft.mods.boxes import is_on_surface
from viewer.engines.minecraft.mods.findings import Conflict, ConflictKind, Diagnosis
from viewer.engines.minecraft.mods.formatting import share_text
from viewer.engines.minecraft.mods.shares import ClaimShare
from viewer.gui.widgets import plain_tip, swatch_icon

_LEAD = Qt.ItemDataRole.UserRole
_NO_BIOME = (128, 128, 128)
_COLUMNS, _FIGURE_WIDTH = 3, 58


class ResultRow(NamedTuple):
    """A row, and where it leads."""

    cells: tuple[str, ...]
    text: str
    biomes: tuple[str, ...]
    place: tuple[int, int] | None
    box: Integers | None = None


class ResultTree(QTreeWidget):
    """Lists the conflicts, the claims' shares and the changes of area."""

    def __init__(self) -> None:
        super().__init__(columnCount=_COLUMNS)
        self._leads: list[ResultRow] = []
        self._colors: dict[str, Rgb] = {}
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setIconSize(QSize(14, 14))
        self.header().setStretchLastSection(False)
        self.header().setDefaultSectionSize(_FIGURE_WIDTH)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    @property
    def selected(self) -> ResultRow | None:
        item = self.currentItem()
        return self._leads[item.data(0, _LEAD)] if item else None

    def fill(self, found: Diagnosis, shares: Sequence[ClaimShare], biomes: Layer) -> None:
        self.clear()
        self._leads = []
        self._colors = dict(zip(biomes.categories, biomes.category_colors, strict=True))
        self._add(("NOT READ",), (ResultRow((each.file,), str(each), (), None) for each in found.unread))
        self._add(("FINDINGS",), map(_of_finding, found.findings))
        uses = Counter(each.claim.biome for each in shares)
        claims = (_of_share(each, found, uses[each.claim.biome] > 1) for each in shares)
        self._add(("CLAIMS, on average", "asked", "got"), claims)
        self._add(
            ("AREA, on this seed", "vanilla", "now"), (_of_area(each, found) for each in found.changes())
        )
        self._add(("INFORMATION",), map(_of_finding, found.information))

    def _add(self, headings: tuple[str, ...], leads: Iterable[ResultRow]) -> None:
        for number, lead in enumerate(leads):
            if not number:
                self._row(headings).setFlags(Qt.ItemFlag.NoItemFlags)
            item = self._row(lead.cells)
            item.setIcon(0, swatch_icon(self._color(lead.biomes)))
            item.setToolTip(0, plain_tip(lead.text))
            item.setData(0, _LEAD, len(self._leads))
            self._leads.append(lead)

    def _row(self, cells: tuple[str, ...]) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self, list(cells))
        item.setFirstColumnSpanned(len(cells) == 1)
        item.setSizeHint(0, QSize(0, self.fontMetrics().lineSpacing() * (1 + cells[0].count("\n")) + 8))
        for column in range(1, _COLUMNS):
            item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def _color(self, biomes: Sequence[str]) -> QColor:
        """The colour of a mod's biome, if there is one."""
        shown = sorted(
            self._colors.keys() & biomes, key=lambda biome: (biome.startswith("minecraft:"), biome)
        )
        return QColor(*(self._colors[shown[0]] if shown else _NO_BIOME))


def _name(biome: str) -> str:
    return biome.partition(":")[2]


def _of_finding(finding: Conflict) -> ResultRow:
    return ResultRow((_summary(finding),), finding.text, finding.biomes, finding.place, finding.box)


def _summary(finding: Conflict) -> str:
    names, share = list(map(_name, finding.biomes)), share_text(finding.share)
    if finding.kind is ConflictKind.REPLACED:
        loss = counted(len(names), "biome") if names else "its list, but no biome,"
        return f"{finding.packs[0]} loses {loss}\nto {finding.packs[1]}"
    if not names:
        return finding.text
    if finding.kind is ConflictKind.OVERLAP:
        is_deep = finding.box is not None and not is_on_surface(finding.box[None])[0]
        where = "underground" if is_deep and not finding.share else f"{share} contested"
        return f"{' and '.join(names)}\n{where} · {' and '.join(dict.fromkeys(finding.packs))}"
    if finding.kind is ConflictKind.GAP:
        return f"gap on {share} of the map\nfilled by {', '.join(names)}"
    return f"{names[0]}\n{finding.kind}"


def _of_share(share: ClaimShare, found: Diagnosis, names_mod: bool) -> ResultRow:
    claim, asked, got = share.claim, share_text(share.asked), share_text(share.got)
    text = f"{claim.biome} ({claim.mod}) wishes for {share_text(share.wished)} of the map, "
    text += f"asks for {asked} by its weight, and on fresh seeds gets {got}"
    text += " in its boxes, around which it spreads as in its pack" * bool(claim.depth and claim.replaces)
    text += f". It is not met: {share.reason}" * bool(share.reason)
    name = _name(claim.biome) + " (cave)" * bool(claim.depth) + f"\n{claim.mod}" * names_mod
    name += "\nnot met" * bool(share.reason)
    return ResultRow((name, asked, got), text, (claim.biome,), found.places.get(claim.biome))


def _of_area(biome: str, found: Diagnosis) -> ResultRow:
    before, now = map(share_text, found.areas[biome])
    text = f"{biome} has {now} of the map on this seed, against {before} in vanilla"
    return ResultRow((_name(biome), before, now), text, (biome,), found.places.get(biome))
