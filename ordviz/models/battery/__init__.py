"""Many items on one scale."""
