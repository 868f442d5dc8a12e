"""Result folders: what every kind shares, and the files of a plan."""
