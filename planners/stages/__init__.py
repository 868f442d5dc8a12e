"""The three stages of Arechavaleta, Esteves and Laumond (2004), section IV."""
