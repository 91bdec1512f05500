"""Comparing groups: a mean and a spread for each, and thresholds for all."""
