"""The Clean Up and History pages, and the choices that a clean-up obeys."""
