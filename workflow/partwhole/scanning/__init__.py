"""Simulated range scans: rays, triangulation, hole filling and protocols."""
