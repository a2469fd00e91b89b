"""The pyqtgraph plots. They are slow to import, so panels load them on a worker."""
