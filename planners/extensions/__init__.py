"""Finding, loading and calling the code of other packages. It knows nothing of tasks."""
