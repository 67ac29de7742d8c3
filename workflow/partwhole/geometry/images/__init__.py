"""Depth images and silhouettes."""
