"""Work that several methods share."""
