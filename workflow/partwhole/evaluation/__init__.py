"""Scoring distance matrices. This layer knows only matrices and labels."""
