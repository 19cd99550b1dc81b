"""Codes: each one measures, encodes, decodes, samples and enumerates its values."""
