"""What a crowd is read from and written to."""
