"""The key poses of the manoeuvres, in the form that `sketches` describes."""
