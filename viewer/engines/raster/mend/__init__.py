"""A corrected copy of a tile set. `plan` decides what changes, and `copying` writes and checks the copy."""
