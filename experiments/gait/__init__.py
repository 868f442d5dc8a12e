"""The gait against measured people: its fit, its comparison, and filmstrips to look at."""
