"""The commands that belong to one engine."""
