"""Kraft sums of formulas: exact, or between proven bounds."""
