"""The most that is opened. Sizes are checked from headers, before any pixel is decoded."""

MAX_FILES = 1 << 16
MAX_SIDE = 1 << 18
"""Pixels along one side of one file."""
MAX_CHANNELS = 64
MAX_DECODED_BYTES = 16 << 30
"""All files together; this much goes to disk."""
MAX_PIECE_BYTES = 1 << 30
"""What a format forces into memory at once: an interlaced PNG, or one compressed strip of a TIFF."""
MAX_SPAN = 1 << 40
"""Pixels from a set's first tile to its last, which keeps positions within 64 bits."""
