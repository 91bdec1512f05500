"""Survey files, as their tools export them."""
