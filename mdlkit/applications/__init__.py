"""Ranking representations, explaining a change, and studying complexity."""
