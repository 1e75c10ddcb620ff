spokes = 50
