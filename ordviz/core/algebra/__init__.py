"""Linear algebra that keeps fits quick and stable. It holds no statistics."""
