"""The seam scan's inner loops. They look at lines between columns; rows are handled by transposing."""
