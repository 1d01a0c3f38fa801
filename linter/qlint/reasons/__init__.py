"""The words for what a solver found, shared by the rules and by the commands that explain."""
