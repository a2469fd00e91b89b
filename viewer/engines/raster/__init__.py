"""Exported maps and tile sets as worlds. Each format's library is imported when a file needs it."""
