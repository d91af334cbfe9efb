"""Grid x rule = state graph."""
