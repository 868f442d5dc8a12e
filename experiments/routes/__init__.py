"""The comparisons of the two papers on least-energy routes, on scenes built from their words."""
