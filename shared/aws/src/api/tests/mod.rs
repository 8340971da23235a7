mod boto3;
mod botocore;
mod rules;
mod vectors;
