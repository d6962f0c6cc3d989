"""What compares and reports. The public Python surface is `bidcheck.checks.api`."""
