"""Explaining a change of representation."""
