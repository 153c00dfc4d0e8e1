"""What every layer shares: base classes, validation, limits, compilation, saved state."""
