"""The views of a battery."""
