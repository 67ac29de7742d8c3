"""Training the networks, without ground truth."""
