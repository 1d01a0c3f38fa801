"""Random trees of Volcano queues, with workloads near what they can give."""
