"""Saved worlds: their real chunks as layers, and the faults among them. See docs/reference/saves.md."""
