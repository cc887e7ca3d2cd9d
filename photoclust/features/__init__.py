"""What describes a picture: local features and colour."""
