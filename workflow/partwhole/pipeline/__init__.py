"""The workflow's Python side."""
