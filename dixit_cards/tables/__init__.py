"""Where people play. A table shows views and hands back moves; it holds no rule."""
