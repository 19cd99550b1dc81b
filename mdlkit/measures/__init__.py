"""Measures of a labelled data set, in bits."""
