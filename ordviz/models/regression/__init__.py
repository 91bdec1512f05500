"""Ordinal regressions, fitted or stated."""
