"""Building the bundle: an application for people who have no Python. Run `python -m viewer.bundle`."""
