"""Rules on scripts and notebooks that use the CodeFlare SDK."""
