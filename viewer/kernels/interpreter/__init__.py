"""The interpreter that runs any tape, with its noise. `viewer.expr` writes the tapes."""
