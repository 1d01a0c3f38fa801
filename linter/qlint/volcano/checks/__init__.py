"""What the webhooks check in one object, whatever else the cluster holds."""
