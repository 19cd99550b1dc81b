"""How hard a concept is to learn."""
