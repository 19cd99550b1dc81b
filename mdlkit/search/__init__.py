"""Searching a language for its shortest hypothesis."""
