"""Stage I by a plug-in's planner or sampler."""
