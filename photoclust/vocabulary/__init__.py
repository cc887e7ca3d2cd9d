"""Visual words, learnt from descriptors."""
