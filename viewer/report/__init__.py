"""Reports, saved views and exports: what leaves the viewer as a file."""
