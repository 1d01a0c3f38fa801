"""The answers beyond `check`. Each is a view of the same analyses, with its own output."""
