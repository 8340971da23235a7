"""`make test-live`: tries driftfold in a scratch AWS account. See docs/testing.md."""
