"""What a run says, as data. It knows nothing of schedulers or of output formats."""
