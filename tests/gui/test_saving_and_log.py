import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QFileDialog

from viewer.app.log import log_file, logging_to_file
from viewer.gui.log_viewing import LogViewing
from viewer.gui.panels.report.saving import ask_path


def test_a_save_dialog_refuses_the_open_world_and_other_inputs(start, tmp_path, monkeypatch):
    np.save(raster := tmp_path / "h.npy", np.random.default_rng(0).random((32, 32)))
    (earlier := tmp_path / "earlier.npy").touch()
    driver = start(raster)
    monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)

    def choose(path):
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])
        return ask_path(driver.window, "Export", {".npy": "NumPy array"}, [earlier])

    assert choose(raster) is None and "being read" in driver.banner
    assert choose(earlier) is None
    assert choose(tmp_path / "new.npy") == tmp_path / "new.npy"


def test_an_unexpected_exception_is_shown_and_leads_to_the_log(start, monkeypatch):
    driver, opened = start("classic"), []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url.toLocalFile()))
    if not driver.window.findChild(LogViewing):
        LogViewing(driver.window)
    with logging_to_file("view"):
        QTimer.singleShot(0, lambda: 1 / 0)
        driver.wait(lambda: "ZeroDivisionError" in driver.banner)
    next(each for each in driver.window.findChildren(QAction) if each.text() == "Open the log").trigger()
    assert opened == [log_file().as_posix()] and "1 / 0" in log_file().read_text("utf-8")
