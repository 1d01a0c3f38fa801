"""Loading rules, running them, and turning what they yield into findings."""
