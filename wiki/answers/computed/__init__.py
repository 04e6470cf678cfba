"""Computes counts, sums, lists and dates in code. `questions.compute` parses a question, and `executor` runs it."""
