"""What the files between steps hold, as typed records."""
