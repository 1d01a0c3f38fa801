"""A control plane with Kueue on the loopback address, from programs that the contributor supplies."""
