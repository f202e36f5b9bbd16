"""All that a shell can do. Every call on a story takes a `Seat`, which decides what it may do and see."""
