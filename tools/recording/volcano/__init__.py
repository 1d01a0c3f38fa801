"""Recording Volcano's verdicts."""
