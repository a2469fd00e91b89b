import pytest
from PySide6.QtWidgets import QFileDialog

import viewer
from tests.engines.minecraft.mods.claims import renamed, survey, write_pack
from viewer.engines.minecraft.mods.options import Remedy


def test_a_finding_leads_to_the_map_and_the_plot_and_allocation_clears_it(start, tmp_path):
    app = start("desert-mods")
    tab, space = (
        app.window.engines["minecraft"].mods.page.panel,
        app.window.engines["minecraft"].climate_space.panel,
    )
    assert tab.isVisible()
    item = tab.results.topLevelItem(1)
    tab.results.setCurrentItem(item)
    tab.results.itemClicked.emit(item, 0)
    app.settle()
    finding = tab.results.selected
    assert app.state.camera.block == app.session.pinned == finding.place
    assert app.state.highlighted == finding.biomes
    assert space.isVisible() and tab.marked.isVisible()

    tab.knobs.remedy.activated.emit(list(Remedy).index(Remedy.ALLOCATE))
    app.settle()
    assert tab.verdict.text().startswith("No conflicts") and not app.state.highlighted
    tab.files.export(tmp_path / "pack.zip")
    app.settle()
    assert viewer.open_world(tmp_path / "pack.zip").parameters.digest == app.session.world.parameters.digest


def test_packs_are_merged_by_choosing_a_remedy_and_exported_as_a_zip(start, tmp_path, monkeypatch):
    vanilla = viewer.open_world("minecraft")
    swaps = {"a": "minecraft:forest", "b": "minecraft:forest", "c": "minecraft:plains"}
    for name, old in swaps.items():
        write_pack(tmp_path / "packs" / name, vanilla.parameters, renamed(old, f"{name}:new_{name}"))
    app = start(tmp_path / "packs")
    tab, export = (
        app.window.engines["minecraft"].mods.page.panel,
        app.window.engines["minecraft"].mods.actions.export,
    )
    assert tab.isVisible() and "Merge the packs" in tab.verdict.text() and not export.isEnabled()

    tab.knobs.remedy.activated.emit(list(Remedy).index(Remedy.ALLOCATE))
    app.settle()
    assert tab.knobs.merge.isChecked() and not tab.knobs.floor.isVisible()
    rows = [[tab.results.topLevelItem(row).text(column) for column in range(3)] for row in range(4)]
    assert rows[0] == ["CLAIMS, on average", "asked", "got"]
    before = survey(vanilla)["biome"]
    for (name, old), part, cells in zip(swaps.items(), (50, 50, 100), rows[1:], strict=True):
        assert cells[0] == f"new_{name}"
        figures = [float(cell.removesuffix("%")) for cell in cells[1:]]
        assert figures == pytest.approx([part * (before == old).mean()] * 2, rel=0.1)

    answer = str(tmp_path / "merged"), "Zip (*.zip)"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: answer)
    export.trigger()
    app.settle()
    assert (tmp_path / "merged.zip").is_file() and "above all other packs" in tab.details.text()


def test_a_drawn_claim_is_saved_and_joins_the_world(start, tmp_path):
    app = start("minecraft")
    drawing = app.window.engines["minecraft"].mods.page.panel.drawing
    drawing.begin()
    app.settle()
    drawing.box.place([(0.2, 0.6), (-1.25, 0.1)])
    drawing.box.stateChangeFinished()
    drawing.biome.setText("mine:steppe")
    drawing.save(file := tmp_path / "mine.toml")
    app.settle()
    assert "temperature = [0.2, 0.6]\nhumidity = [-2, 0.1]\n" in file.read_text("utf-8")
    assert "mine:steppe" in app.session.world.layer("biome").categories

    file.write_text(file.read_text("utf-8").replace("mine:steppe", "mine:prairie"))
    app.wait(lambda: "mine:prairie" in app.session.world.layer("biome").categories)


def test_the_comparison_switches_the_map_and_goes_into_the_report(start):
    app = start("desert-mods")
    remedies = app.window.engines["minecraft"].mods.page.panel.remedies
    remedies.show()
    app.settle()
    compared = remedies.compared
    remedies.maps[Remedy.TERRABLENDER].click()
    remedies.report.click()
    app.settle()
    assert "region" in app.session.world.layers and remedies.compared is compared
    assert app.window.tray.entries.list.count() == 1


def test_the_check_box_shows_and_hides_the_contested_layer(start):
    app = start("desert-mods")
    box = app.window.engines["minecraft"].mods.page.panel.layers["contested"]
    for _ in range(2):
        before = app.state.shows("contested")
        box.click()
        app.settle()
        assert app.state.shows("contested") == box.isChecked() != before


def test_two_claims_for_one_biome_name_their_packs(start, tmp_path):
    vanilla = viewer.open_world("minecraft")
    for name, old in {"a": "minecraft:forest", "b": "minecraft:plains"}.items():
        write_pack(tmp_path / "packs" / name, vanilla.parameters, renamed(old, "both:heath"))
    app = start(tmp_path / "packs")
    tab = app.window.engines["minecraft"].mods.page.panel
    tab.knobs.remedy.activated.emit(list(Remedy).index(Remedy.ALLOCATE))
    app.settle()
    assert {tab.results.topLevelItem(row).text(0) for row in (1, 2)} == {"heath\na", "heath\nb"}
