"""What each release of a scheduler or a platform supports."""
