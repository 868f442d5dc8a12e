"""Random tasks, and a second check of each solved one by pybullet and by python-fcl."""
