"""viewfit: which model a scan belongs to, and where."""
