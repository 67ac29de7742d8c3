"""Geometry of point clouds."""
