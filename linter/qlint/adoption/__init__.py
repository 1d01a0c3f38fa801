"""Ways to live with findings: suppressions and the baseline."""
