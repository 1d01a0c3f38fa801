"""JSON Schemas, and the tables of what each release supports."""
