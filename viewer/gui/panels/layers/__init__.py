"""The layer panel, one file to a part."""
