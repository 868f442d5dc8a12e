"""The decisions: tasks, the three-stage planner and the verifier."""
