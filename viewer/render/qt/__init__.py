"""The one painter, for the window and for files."""
