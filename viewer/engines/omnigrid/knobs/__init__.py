"""The numbers of a pack that an artist may turn. Start at `index`."""
