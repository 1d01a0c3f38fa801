"""Rules on Volcano's queues, workloads and installation."""
