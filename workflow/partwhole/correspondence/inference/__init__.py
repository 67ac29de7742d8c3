"""Matching with trained weights."""
