"""Covers of labelled points by spheres."""
