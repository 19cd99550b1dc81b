"""Relating concept complexity to learners' errors."""
