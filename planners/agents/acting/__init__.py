"""What an agent does at each turn: a footstep, or a manoeuvre over, under or through."""
