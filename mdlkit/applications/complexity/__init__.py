"""How hard one data set is, and which of its labels are wrong."""
