"""Lowering the game's density functions, noises and dimensions to expression graphs."""
