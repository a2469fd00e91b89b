"""Each guide's steps in the window, with what it promises. The tests and the picture script both run them."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.gui.driver import LEFT, PLAIN


def click_map(reader, x, y):
    QTest.mouseClick(reader.canvas, LEFT, PLAIN, QPoint(x, y))
    reader.look()


def click_row(reader, rows, item):
    rectangle = rows.visualItemRect(item)
    QTest.mouseClick(rows.viewport(), LEFT, PLAIN, rectangle.center())
    reader.look()


def click_finding(reader, number):
    rows = reader.window.seams.list
    (item,) = (each for each in map(rows.item, range(rows.count())) if each.text().startswith(f"{number}. "))
    click_row(reader, rows, item)
    return item.text()


def look(reader):
    reader.choose("Open > Bundled worlds > broad")
    click_map(reader, 300, 380)
    reader.picture("window")
    reader.press("Esc")
    reader.click("Group")
    assert "group" in reader.state.grids
    reader.click("Group")
    reader.press("-", "-")
    reader.click("All masks")
    assert len(reader.session.view.specs) == 6
    reader.picture("panes")
    reader.click("Map")
    reader.press("Ctrl+G")
    reader.type("800 400")
    reader.press("Return", "+", "+", "+", "+")
    reader.click("3D")
    reader.picture("terrain")
    reader.click("Map")
    reader.click("Picture")
    reader.wait(lambda: list(reader.home.rglob("seamscope-broad-*.png")))
    reader.look()


def seams(reader):
    reader.choose("Help > See a seam")
    assert "3 seams" in reader.look()
    reader.picture("seams")
    assert "height_x1_y0.png is flipped top to bottom" in click_finding(reader, 1)
    reader.picture("seam-close-up")
    reader.click("3D")
    reader.click("Map")
    reader.click("Mend…")
    dialog = reader.window.engines["raster"].mend.dialog
    assert dialog.folder.text() == str(reader.home / "faulty-tiles-mended")
    dialog.folder.setText("faulty-tiles-mended")
    dialog.files.setCurrentRow(1)
    reader.picture("mend", dialog)
    reader.click("Write the copy")
    assert dialog.status.text().endswith("The copy scans clean.")
    reader.click("Open the copy")
    reader.click("Find seams")
    assert "No seams" in reader.look()
    assert len(list((reader.home / "faulty-tiles-mended").iterdir())) == 16


def deserts(reader):
    reader.choose("Open > Bundled worlds > classic")
    reader.press("3")
    reader.click("Tune")
    assert "Biome weights do nothing" in reader.look()
    reader.picture("tuning")
    reader.will_answer("Apply")
    reader.click("Fit")
    reader.click_in_tab("Compare")
    assert reader.state.comparison
    reader.picture("tuning-compared")
    reader.click_in_tab("Compare")
    assert not reader.state.comparison
    reader.will_answer("Keep the shares")
    reader.click("Convert…")
    reader.will_answer("Save as a copy…", "my-classic")
    reader.click("Save")
    reader.click("Check", reader.window.toolbar)
    assert "my-classic passes" in reader.look()
    reader.click_in_tab("Targets")


def save(reader):
    reader.choose("Open > Minecraft saves > Home")
    reader.click("Find seams")
    assert "wall" in {finding.kind for finding in reader.window.seams.scan.findings}
    reader.picture("save")
    click_finding(reader, 1)
    reader.will_answer(lambda dialog, _: dialog.accept(), reader.home / "chunks.csv")
    reader.choose("Tools > Export the affected chunks…")
    assert (reader.home / "chunks.csv").read_text("utf-8").count(";") >= 3

    def add_pack(dialog, controls):
        dialog.add(str(reader.home / "new-pack.zip"))
        controls["Open"]()

    reader.will_answer(add_pack)
    reader.choose("File > Minecraft packs and version…")
    reader.click("Find seams")
    assert "wall to come" in {finding.kind for finding in reader.window.seams.scan.findings}
    reader.will_answer(lambda dialog, _: dialog.accept(), reader.home / "again.csv")
    reader.choose("Tools > Export the affected chunks…")
    assert (reader.home / "again.csv").read_bytes() == (reader.home / "chunks.csv").read_bytes()


def mods(reader):
    reader.choose("Help > See mods collide")
    assert "% of the map is contested" in reader.look()
    tab = reader.window.engines["minecraft"].mods.page.panel
    rows = map(tab.results.topLevelItem, range(tab.results.topLevelItemCount()))
    click_row(reader, tab.results, next(row for row in rows if "red_dunes and desert" in row.text(0)))
    reader.picture("mods-findings")
    reader.click("Allocation")
    assert "No conflicts" in reader.look() and "vanilla 10" in reader.look()
    reader.picture("mods-allocation")

    def choose_version(_, controls):
        controls["1.21.4"]()
        controls["Open"]()

    reader.will_answer(choose_version)
    reader.choose("File > Minecraft packs and version…")
    reader.will_answer("biomes.zip")
    reader.click("Export…")
    assert "It is for Minecraft 1.21.4" in reader.look()
    assert (reader.home / "biomes.zip").is_file()

    reader.drop(reader.home / "a.zip", reader.home / "b.zip")
    reader.click("Merge packs")
    reader.click("Allocation")
    reader.will_answer("merged.zip")
    reader.click("Export…")
    assert (reader.home / "merged.zip").is_file()


def report(reader):
    reader.choose("Help > See a seam")
    reader.choose("Tools > Arrow")
    x, y = reader.canvas.width() // 2, reader.canvas.height() // 2
    reader.drag((x + 150, y - 90), (x + 60, y - 4))
    reader.type("A cliff that I did not make")
    reader.press("Return")
    reader.click("Add the view")
    reader.type("A step below the summit")
    reader.press("Tab")
    reader.type("It was not there in the last export.")
    reader.picture("report-tray")
    reader.click("Seams")
    click_finding(reader, 1)
    reader.click_in_tab("To report")
    reader.click("Report")
    reader.window.tray.title.setText("Seams in the mountain tiles")
    reader.click("Also check the whole world")
    for name in ("sample-report.html", "report.pdf"):
        reader.will_answer(reader.home / name)
        reader.click("Write the report…")
    page = (reader.home / "sample-report.html").read_text("utf-8")
    for text in ("A step below the summit", "It was not there in", "height_x2_y2.png is 3,000 higher"):
        assert text in page, text
    reader.will_answer(reader.home / "report.pdf", reader.home / "recheck.html")
    reader.click("Recheck…")
    assert "still there" in (reader.home / "recheck.html").read_text("utf-8").lower()


WALKS = {walk.__name__: walk for walk in (look, seams, deserts, save, mods, report)}
