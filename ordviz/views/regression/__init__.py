"""The views of a regression, fitted or stated."""
