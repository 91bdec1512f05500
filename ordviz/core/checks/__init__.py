"""Tests of a fit against a larger model, with p values that hold in small samples too."""
