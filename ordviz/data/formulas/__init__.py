"""Formulas, their predictors and their design matrices."""
