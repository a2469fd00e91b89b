"""Reading the game's saved worlds."""
