"""The Django side of the VQ-VAE: exploring a run's codes, and sweeping their sizes."""
