"""Decision trees, and the binning that they share."""
