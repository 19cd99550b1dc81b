"""Codes for integers, and for numbers that are sent as integers."""
