"""Shapes as two arrays: reading, writing, normalising and sampling them."""
