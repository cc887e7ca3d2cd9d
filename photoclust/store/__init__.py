"""What the library folder holds, and the queries on it."""
