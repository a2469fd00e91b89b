"""Signals, broken output and crashes, in a real process."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.robustness.children import finish, start
from viewer.app.log import LOG, MAX_BYTES, log_file, logging_to_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /dev/full")
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def command_that_does(body, **options):
    """Starts a command whose work is this code."""
    code = f"import viewer.cli as cli\ncli._run = lambda *_: exec({body!r}, {{}})\ncli.main(['probe'])"

    def default_signals():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    options = {"preexec_fn": default_signals} | PIPES | options
    return subprocess.Popen([sys.executable, "-c", code], **options)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(
    "work",
    [
        "print(flush=True); time.sleep(999)",
        # Like a long kernel, this gives Python no turn to run a handler.
        "print(flush=True); hashlib.pbkdf2_hmac('sha512', b'', b'', 2**31 - 1, 4096)",
    ],
)
def test_a_signal_stops_the_work_and_leaves_no_draft(tmp_path, name, work):
    (folder := tmp_path / "out").mkdir()
    (file := folder / "a.png").write_bytes(b"old")
    child = command_that_does(
        "import hashlib, pathlib, time\nfrom viewer.core.files import atomic_stream\n"
        f"with atomic_stream(pathlib.Path({str(file)!r})):\n    {work}"
    )
    child.stdout.readline()
    child.send_signal(number := getattr(signal, name))
    assert finish(child) == (128 + number, b"", "")
    assert list(folder.iterdir()) == [file] and file.read_bytes() == b"old"


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["probe", "broad", "--layer", "height"]])
def test_output_that_cannot_be_written_exits_2(arguments):
    with Path("/dev/full").open("wb") as full:
        status, _, errors = finish(start("viewer", *arguments, stdout=full))
    assert (status, errors) == (2, "error: the output cannot be written: No space left on device\n")
    reader, writer = os.pipe()
    os.close(reader)
    child = start("viewer", *arguments, stdout=writer)
    os.close(writer)
    assert finish(child) == (2, None, "")


def test_a_full_stderr_does_not_change_the_status():
    with Path("/dev/full").open("wb") as full, start("viewer", "probe", "./nothing", stderr=full) as child:
        assert child.wait() == 2


@pytest.mark.parametrize("options", [{}, {"preexec_fn": lambda: os.close(2)}])
def test_an_unexpected_exception_is_logged_and_exits_3(options):
    assert finish(command_that_does("1 / 0", **options))[:2] == (3, b"")
    assert "ZeroDivisionError" in log_file().read_text("utf-8")


def test_exceptions_in_threads_and_finalisers_are_logged():
    body = (
        "from threading import Thread\n(t := Thread(target=lambda: {}['lost'])).start(); t.join()\n"
        "type('A', (), {'__del__': lambda _: [][1]})()"
    )
    assert finish(command_that_does(body))[0] == 0
    assert "KeyError: 'lost'" in log_file().read_text("utf-8") and "IndexError" in log_file().read_text(
        "utf-8"
    )


def test_a_crash_is_logged_even_after_the_log_has_started_anew():
    body = (
        "import ctypes, resource\nresource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        f"from viewer.app.log import LOG\nfor _ in range(9): LOG.info('x' * {MAX_BYTES // 2})\n"
        "ctypes.string_at(0)"
    )
    assert finish(command_that_does(body))[0] == -signal.SIGSEGV
    assert "Segmentation fault" in (text := log_file().read_text("utf-8")) and "string_at" in text
    assert sum(file.stat().st_size for file in log_file().parent.iterdir()) < 2 * MAX_BYTES


def test_errors_reach_stderr_when_the_log_cannot_be_written(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SEAMSCOPE_SETTINGS", str(tmp_path / "file/a"))
    with logging_to_file("probe"):
        LOG.error("Trouble")
    assert capsys.readouterr().err == "Trouble\n"


def test_the_library_starts_no_log():
    code = "import sys, viewer; viewer.open_world(); assert sys.excepthook is sys.__excepthook__"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert not log_file().exists()


def test_ctrl_c_during_the_first_imports_is_quiet():
    code = """
import runpy, signal, sys
sys.addaudithook(lambda event, args: event == "import" and args[0] == "numpy" and signal.raise_signal(2))
runpy.run_module("viewer", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", code, "probe", "broad", "--at", "0", "0"], **PIPES)
    assert (done.returncode, done.stderr) == (130, b"")
