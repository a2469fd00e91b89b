"""The tuning bench, one file to a panel."""
