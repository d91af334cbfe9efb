"""A rule, tabulated: the arrays that the kernels and the compiler read."""
