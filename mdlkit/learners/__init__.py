"""Learners as scikit-learn estimators, and the codelengths of fitted models."""
