"""Real Terraform and the real AWS provider against the sandbox, and the cases in tests/terraform."""
