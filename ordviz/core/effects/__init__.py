"""What latent distributions imply: win probabilities, skewed means and ranks."""
