"""Charts as panels of marks, and the two painters that draw them."""
