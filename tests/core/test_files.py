import os

import pytest

from viewer.core import system_libraries
from viewer.core.files import write_atomically
from viewer.core.problems import InputError


def test_a_failed_write_leaves_the_earlier_file_and_no_litter(tmp_path, monkeypatch):
    file = tmp_path / "map.png"
    write_atomically(file, b"old")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match=r"map\.png: cannot be written: No space left"):
        write_atomically(file, b"new")
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(file, b"old")]


def test_a_missing_system_library_is_named_with_its_install_line(monkeypatch):
    monkeypatch.setattr(system_libraries.sys, "platform", "linux")
    monkeypatch.setattr(system_libraries, "_loads", lambda library: library != "libEGL.so.1")
    with pytest.raises(InputError, match=r"(?s)libEGL\.so\.1.*apt-get install libegl1$"):
        system_libraries.require_qt(window=False)
