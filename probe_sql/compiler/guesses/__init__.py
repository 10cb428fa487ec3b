"""Confirms from the data what was guessed from a column's name, or refuses."""
