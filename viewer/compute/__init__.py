"""Expression graphs, and their evaluation on the tape interpreter."""
