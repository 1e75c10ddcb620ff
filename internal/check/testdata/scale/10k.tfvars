spokes = 500
