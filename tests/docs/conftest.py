from tests.cli.conftest import seamscope
from tests.gui.conftest import themed

__all__ = ["seamscope", "themed"]
