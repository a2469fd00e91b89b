"""Stopping a command promptly, and without partial files, on Ctrl+C, SIGTERM or a hang-up."""

import os
import signal
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread
from typing import NoReturn

from viewer.core.files import remove_drafts

SIGNALLED = 128  # shells add the signal's number to this
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_SECONDS_TO_UNWIND = 0.5


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Unwind on a signal. Python sees one only once a kernel returns, so a thread ends a slow process."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    Thread(target=_end_after_signal, args=(receiver,), name="signals", daemon=True).start()
    with sender, ExitStack() as undo:
        undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(sender.fileno()))
        for number in _SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                undo.callback(signal.signal, number, signal.signal(number, _unwind))
        yield


def _unwind(number: int, _: object) -> NoReturn:
    raise SystemExit(SIGNALLED + number)


def _end_after_signal(receiver: socket.socket) -> None:
    with receiver:
        while received := receiver.recv(1):
            if received[0] in _SIGNALS:
                time.sleep(_SECONDS_TO_UNWIND)
                remove_drafts()
                with suppress(OSError):
                    os.write(2, b"\x1b[?25h\n" * os.isatty(2))  # the progress bar has hidden the cursor
                os._exit(SIGNALLED + received[0])
