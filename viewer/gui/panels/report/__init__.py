"""The report tray, notes on the map, saved views and exports."""
