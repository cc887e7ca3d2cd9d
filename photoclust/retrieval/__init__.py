"""Finding similar pictures without comparing all pairs."""
