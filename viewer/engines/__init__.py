"""The engines, one folder to each, and the registry through which everything else reaches them."""
