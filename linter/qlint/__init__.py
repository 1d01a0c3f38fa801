"""qlint."""
