"""Grids of cells, from CSV, spreadsheets and JSON: where their tables are, and what their values mean."""
