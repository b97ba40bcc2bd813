"""Pages on which staff see how their courses and classes are doing."""
