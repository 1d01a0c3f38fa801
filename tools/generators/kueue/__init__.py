"""Random Kueue cases. Each has names of its own, so that many can share a cluster."""
