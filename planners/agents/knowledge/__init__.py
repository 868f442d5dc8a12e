"""What an agent knows: its map, the movers and observers that it has noticed, and its headway."""
