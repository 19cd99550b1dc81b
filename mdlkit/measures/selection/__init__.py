"""The textbook choices of a model by description length: histograms and change points."""
