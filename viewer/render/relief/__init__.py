"""Heights as something to look at: the movable light with its shadows, and the 3D terrain."""
