"""Which folders and files the library has, kept in step with the disk."""
