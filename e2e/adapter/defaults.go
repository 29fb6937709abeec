package adapter

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

// defaultsKey lists, among checked inputs, those that the program did not give.
const defaultsKey = "__defaults"

// managedByPulumi are the resources whose default description the official plugin changes.
var managedByPulumi = []string{
	"aws:ec2/securityGroup:SecurityGroup",
	"aws:rds/clusterParameterGroup:ClusterParameterGroup",
	"aws:rds/parameterGroup:ParameterGroup",
	"aws:rds/subnetGroup:SubnetGroup",
}

// autoNamed are the generated names that Terraform does not call "name".
var autoNamed = map[string]struct{ field, separator string }{
	"aws:cloudwatch/metricAlarm:MetricAlarm": {"name", "-"},
	"aws:rds/instance:Instance":              {"identifier", ""},
}

// withDefaults returns the new inputs with what the official plugin adds and the
// dynamic bridge does not. Both generate a "name" in the same way.
func withDefaults(token string, req *rpc.CheckRequest) *structpb.Struct {
	inputs := map[string]*structpb.Value{}
	maps.Copy(inputs, req.GetNews().GetFields())
	if slices.Contains(managedByPulumi, token) && inputs["description"] == nil {
		inputs["description"] = structpb.NewStringValue("Managed by Pulumi")
	}
	if rule, ok := autoNamed[token]; ok && inputs[rule.field] == nil && inputs[rule.field+"Prefix"] == nil {
		suffix := fmt.Sprintf("%x", sha256.Sum256(req.GetRandomSeed()))[:7]
		generated := structpb.NewStringValue(req.GetName() + rule.separator + suffix)
		inputs[rule.field] = cmp.Or(req.GetOlds().GetFields()[rule.field], generated)
	}
	return &structpb.Struct{Fields: inputs}
}

// dropConflictingName takes back a name that was generated beside a prefix. The official plugin
// never makes one. The dynamic bridge learns of the conflict only once the prefix is known.
func dropConflictingName(checked, given *structpb.Struct) {
	if fields := given.GetFields(); fields["namePrefix"].GetStringValue() == unknownValue && fields["name"] == nil {
		delete(checked.GetFields(), "name")
	}
}

// markDefaults records which of the checked inputs are not among those given.
func markDefaults(checked, given *structpb.Struct) {
	if checked.GetFields() == nil {
		return
	}
	added := &structpb.ListValue{}
	for _, name := range slices.Sorted(maps.Keys(checked.GetFields())) {
		if given.GetFields()[name] == nil {
			added.Values = append(added.Values, structpb.NewStringValue(name))
		}
	}
	checked.Fields[defaultsKey] = structpb.NewListValue(added)
}

// deletesFirst reports whether the official plugin deletes the old resource
// before it creates a replacement. It does for two types, and whenever the program chose the name.
func deletesFirst(token string, checked *structpb.Struct, isV7 bool) bool {
	inputs, name := checked.GetFields(), "name"
	if isV7 && token == "aws:rds/instance:Instance" {
		name = "identifier" // It counts as the name from 7.34.0 on.
	}
	generated := slices.Contains(inputs[defaultsKey].GetListValue().AsSlice(), any(name))
	always := token == "aws:ec2/securityGroupRule:SecurityGroupRule" || token == "aws:iam/rolePolicyAttachment:RolePolicyAttachment"
	return always || inputs[name] != nil && !generated
}
