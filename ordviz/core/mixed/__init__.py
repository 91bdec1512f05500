"""Random intercepts: y* = xβ + u + ε, where all of a unit's answers share one normal u."""
