"""What can be proved from a machine, for every map."""
