"""What compares and reports. docs/design.md gives the order in which the folders import."""
