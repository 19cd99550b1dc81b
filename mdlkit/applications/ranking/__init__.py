"""Ranking representations of the same labelled rows."""
