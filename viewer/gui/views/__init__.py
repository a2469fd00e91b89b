"""The widgets that show the world, and the ways to move about in them."""
