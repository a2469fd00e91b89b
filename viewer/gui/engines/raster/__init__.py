"""The parts of the window that belong to exported maps."""
