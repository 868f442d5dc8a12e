"""The scenes of the two papers on least-energy routes, built from their words."""
