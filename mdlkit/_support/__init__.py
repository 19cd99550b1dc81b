"""Plumbing shared by the layers: inputs, reports, compilation and parallel work."""
