"""The running application without Qt: the open document, undo, recovery, watching, settings and the log."""
