"""The verifier of a crowd's steps. It shares no collision code with the throng."""
