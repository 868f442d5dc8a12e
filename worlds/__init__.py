"""What is out there: meshes, scenes and the surface to walk on. Knows nothing of people."""
