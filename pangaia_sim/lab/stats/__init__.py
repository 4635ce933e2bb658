"""Every interval and test."""
