"""The shortest hypothesis of a class that fits a table, and the searches for it."""
