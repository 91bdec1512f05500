"""Groups compared on one ordinal answer."""
