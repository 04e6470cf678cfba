"""Reads a question as typed queries, over a table or over prose. Every word of it must be accounted for."""
