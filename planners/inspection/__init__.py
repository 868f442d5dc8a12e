"""What a file holds, where one can walk in it, and a first task for it."""
