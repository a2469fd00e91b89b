import numpy as np
from PySide6.QtGui import QImage


def pixels_of(image):
    """0xAARRGGBB as [row, column], from a QImage or a file."""
    image = (image if isinstance(image, QImage) else QImage(str(image))).convertToFormat(
        QImage.Format.Format_RGB32
    )
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()
