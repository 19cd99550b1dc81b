"""Users' X and y as arrays, and their files as tables."""
