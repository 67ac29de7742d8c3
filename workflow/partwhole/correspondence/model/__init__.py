"""The networks, their inputs and their losses."""
