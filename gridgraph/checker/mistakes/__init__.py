"""The mistakes that people make, each with models that predict what such a solver prints."""
