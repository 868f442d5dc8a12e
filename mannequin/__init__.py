"""The body: skeleton, load, gait and motion. Knows nothing of searching."""
