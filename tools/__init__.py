"""Development tools that make conformance cases. They are not part of the wheel."""
