"""What every part shares: worlds, layers, exact coordinates and problems."""
