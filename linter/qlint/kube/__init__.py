"""The parts of Kubernetes that all three schedulers build on."""
