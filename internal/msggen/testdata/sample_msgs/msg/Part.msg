int32 weight 5
string label
