string name
geometry_msgs/PoseStamped[] stops  # to scrub, in order
