"""Distance geometry: arrays in, arrays and status out."""
