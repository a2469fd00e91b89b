"""Which file of a tile set is wrong, and how. It is worked out from the tiles' borders alone.

`borders` reads the edges, `islands` finds the tiles that fit each other as they are or once corrected,
`levels` refines gains and offsets over all edges at once, and `diagnosis` blames what is left.
"""
