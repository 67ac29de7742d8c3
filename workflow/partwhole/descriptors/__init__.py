"""One file per descriptor: arrays in, arrays out."""
