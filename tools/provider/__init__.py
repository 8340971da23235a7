"""Makes the tables in shared/terraform/data from the output of `terraform providers schema -json`."""
