"""Rules on Kueue's queues and workloads."""
