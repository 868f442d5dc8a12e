"""Searching the reduced system: roadmaps and the OMPL adapter."""
