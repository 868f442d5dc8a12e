"""Routes: where to walk, over terrain, floor plans and buildings, at the least cost."""
