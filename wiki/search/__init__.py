"""Finds and ranks the claims that bear on some words. Start reading at `searching.find`."""
