"""Seeded random cases. Their arithmetic only aims values at the limits; every verdict is recorded."""
