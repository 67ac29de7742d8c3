"""What the rules call."""
