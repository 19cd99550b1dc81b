"""Searches for the shortest hypothesis of a class that fits a table."""
