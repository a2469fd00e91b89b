"""The tile pyramid: which tiles a view needs, who computes them and where they are kept."""
