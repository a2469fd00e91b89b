"""Each kind of world, one folder to an engine."""
