"""What every kind of result folder shares: names, versions, result.json and stored tasks."""
