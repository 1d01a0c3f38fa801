"""Kubernetes' own gang scheduling."""
