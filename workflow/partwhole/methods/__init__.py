"""Retrieval methods. Each is a module or folder here, named as in the config, that defines `METHOD`."""
