"""Rules on files rather than objects: what cannot be read, rendered or deployed."""
