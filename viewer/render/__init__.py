"""Turning a view of a world into pixels. Only `viewer.render.qt` imports Qt."""
