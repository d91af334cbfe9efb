"""Cross-validation, and the certificate that it rests on."""
