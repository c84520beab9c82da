string name
float64 weight 1.0
