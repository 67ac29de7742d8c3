"""Geometry on arrays: rendering, neighbours, normals, frames and keypoints."""
