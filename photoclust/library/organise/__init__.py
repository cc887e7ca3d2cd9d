"""Exports, bursts, and folders that repeat others."""
