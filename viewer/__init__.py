"""Seamscope: a map viewer for procedural worlds."""
