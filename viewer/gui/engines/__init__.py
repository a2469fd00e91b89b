"""The parts of the window that belong to one engine. No other part of the window imports an engine."""
