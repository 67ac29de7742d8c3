"""The workflow's Python side: its config, its plan, and a thin `run` function for each rule."""
