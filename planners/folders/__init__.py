"""Each kind of result as a folder, with its report, and read back."""
