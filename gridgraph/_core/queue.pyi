DIGEST: int
