"""Shapes as two arrays, and scans of them."""
