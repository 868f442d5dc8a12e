"""Example tasks, and benchmarks against OMPL and python-fcl."""
