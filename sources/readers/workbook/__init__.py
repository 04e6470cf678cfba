"""Workbooks in any format. A reader fills `sheets.Sheet`, and `document` decides what a person reads in it."""
