"""A client of Tiltyard."""
