"""Laying a scan on a model, and the evidence for that pose."""
