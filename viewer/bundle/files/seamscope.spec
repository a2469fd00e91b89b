# PyInstaller runs this file. `python -m viewer.bundle` starts it, after compiling the kernels.
import sys
from pathlib import Path

from viewer.bundle.freezing import freeze

freeze(Path(sys.argv[1]))
