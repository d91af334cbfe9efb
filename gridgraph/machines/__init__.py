"""A rule as plain data: the machine that is tabulated from it, and the weights that it adds on a grid."""
