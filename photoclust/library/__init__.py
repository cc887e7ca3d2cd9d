"""What a user does: scan, browse, search, review and clean up."""
