"""What the API server refuses, whichever scheduler the object is for."""
