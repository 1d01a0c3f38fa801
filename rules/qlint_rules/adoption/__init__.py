"""Rules on suppressions, and on objects that exist elsewhere."""
