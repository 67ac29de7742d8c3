"""Collections with ground truth: their layouts, splits and parts."""
