"""Answer scales: which answers there are, and in which order."""
