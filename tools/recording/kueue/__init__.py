"""Recording Kueue's verdicts."""
