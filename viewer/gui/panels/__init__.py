"""The panels of the window, one folder or file to a feature."""
