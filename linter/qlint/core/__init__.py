"""The vocabulary that every step shares. It imports nothing else of qlint."""
