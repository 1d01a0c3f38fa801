"""What only a comparison of two revisions shows. `qlint diff` runs these."""
