"""Enumerative codes, which count the possibilities and send a number."""
