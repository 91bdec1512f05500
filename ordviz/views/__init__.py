"""One home for each view: its options, its chart and its controls."""
