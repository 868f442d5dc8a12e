"""A motion or a mannequin as the bytes of a file for other tools: one writer a module."""
