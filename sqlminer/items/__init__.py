"""What items are: when two are the same, what they are called, and which categories they are in."""
