"""Reading new files once, and proving which are copies."""
