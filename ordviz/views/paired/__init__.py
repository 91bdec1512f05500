"""The view of two answers from each person."""
