"""The panels of a multi-noise world."""
