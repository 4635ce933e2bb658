"""What release 0.1.0 (commit 30d8c41) stored, played and named, which every later one keeps."""
