"""The seam scan in the window."""
