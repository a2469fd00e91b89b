"""The check of a whole world, and the banner that tells of a world's problems."""
