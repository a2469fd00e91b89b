"""Images as PNG files."""

from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

from viewer.core.files import write_atomically


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def save_png(image: QImage, path: Path) -> None:
    write_atomically(path, png_bytes(image))
