"""The cache of what each source file says: one SQLite file for each content hash, outside the source folders."""
