"""What an agent wants: its sensors, its behaviours, and the PaT-Nets that it is born with."""
