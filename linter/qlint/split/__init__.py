"""Decides which documents make up one cluster, and how complete that picture is."""
