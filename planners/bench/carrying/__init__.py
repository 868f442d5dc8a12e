"""The seeded generators of the carrying benchmark, and the real buildings that join it."""
