"""Which point of a whole each point of a part is, after Bracha, Dagès and Kimmel."""
