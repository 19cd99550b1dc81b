"""The learners that Python and the command line know by name."""
