use driftfold_terraform::Mapping;

#[test]
fn every_mapping_fits_the_providers_schema_and_its_models() {
    let problems = Mapping::all()
        .flat_map(|it| it.explain().problems.into_iter().map(|problem| format!("{}: {problem}", it.type_name)));
    assert_eq!(problems.collect::<Vec<_>>(), [""; 0]);
    assert!(Mapping::all().count() >= 300);
    assert!(driftfold_catalog::Catalog::listed_type_names().count() >= 200);
}

#[test]
fn no_name_is_mapped_twice() {
    let mut names: Vec<&String> = Mapping::all().flat_map(Mapping::names).collect();
    names.sort();
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}

#[test]
fn an_awscc_type_is_found_by_its_name_alone() {
    for (name, model_type, attribute, property) in [
        ("awscc_ec2_vpc_endpoint", "AWS::EC2::VPCEndpoint", "policy_document", "PolicyDocument"),
        ("awscc_kinesis_stream", "AWS::Kinesis::Stream", "stream_encryption.key_id", "KeyId"),
        ("awscc_wafv2_web_acl", "AWS::WAFv2::WebACL", "visibility_config.metric_name", "MetricName"),
    ] {
        let explanation = Mapping::of(name).unwrap().explain();
        assert_eq!(
            (explanation.resource_type.as_str(), explanation.attributes[attribute].as_str()),
            (model_type, property)
        );
    }
    assert!(["awscc_kinesis_river", "awscc_", "aws_nothing"].iter().all(|name| Mapping::of(name).is_none()));
}
