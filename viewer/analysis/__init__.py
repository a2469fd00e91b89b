"""Measurements of a world. They sample their own grid, never display tiles."""
