"""Regression: a mean and a spread that follow from predictors."""
