package cloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

const (
	groupType       = "aws:ec2/securityGroup:SecurityGroup"
	ingressRuleType = "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"
	egressRuleType  = "aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule"
	instanceType    = "aws:rds/instance:Instance"
	proxyType       = "aws:rds/proxy:Proxy"
	memberType      = "aws:rds/clusterInstance:ClusterInstance"
)

// lookups holds the provider's functions, by token. One that returns nil has no answer.
var lookups = map[string]compute{
	// The account.
	"aws:index/getRegion:getRegion": func(o object) values {
		name := cmp.Or(o.text("name"), o.region)
		return values{"id": name, "name": name, "region": name, "endpoint": "ec2." + name + "." + o.dnsSuffix()}
	},
	"aws:index/getPartition:getPartition": func(o object) values {
		return values{"id": o.partition(), "partition": o.partition(), "dnsSuffix": o.dnsSuffix()}
	},
	"aws:index/getCallerIdentity:getCallerIdentity": func(o object) values {
		return values{"id": state.Account, "accountId": state.Account, "arn": o.iamARN("user/test"), "userId": "AIDA" + o.random(17, upper)}
	},
	"aws:index/getAvailabilityZones:getAvailabilityZones": availabilityZones,

	// Networks.
	"aws:ec2/getVpc:getVpc":                             byID(vpcType, vpcOutputs),
	"aws:ec2/getSubnet:getSubnet":                       byID(subnetType, subnetOutputs),
	"aws:ec2/getManagedPrefixList:getManagedPrefixList": byID("aws:ec2/managedPrefixList:ManagedPrefixList", ec2Object("pl", "prefix-list")),
	"aws:ec2/getSecurityGroup:getSecurityGroup":         securityGroup,
	"aws:ec2/getNatGateway:getNatGateway":               byID(natType, nil),
	"aws:ec2/getElasticIp:getElasticIp":                 byID("aws:ec2/eip:Eip", nil),
	"aws:ec2/getNatGateways:getNatGateways":             natGateways,
	"aws:ec2/getNetworkInterfaces:getNetworkInterfaces": networkInterfaces,
	"aws:ec2/getInternetGateway:getInternetGateway":     internetGateway,
	"aws:ec2/getVpcEndpoint:getVpcEndpoint":             vpcEndpoint,
	"aws:ec2/getRouteTables:getRouteTables": func(o object) values {
		return o.idsIn(o.text("vpcId"), "aws:ec2/routeTable:RouteTable")
	},
	"aws:ec2/getSubnets:getSubnets": func(o object) values {
		if found := o.idsIn(o.filter("vpc-id"), subnetType); found != nil {
			return found
		}
		h := o.hex(48)
		return values{"id": o.region, "ids": words{"subnet-0" + h[:16], "subnet-0" + h[16:32], "subnet-0" + h[32:]}}
	},
	"aws:ec2/getRouteTable:getRouteTable": fromState{
		types: words{"aws:ec2/routeTable:RouteTable"}, match: fields{"routeTableId": "id"},
		derive: func(o object, table values) {
			inTable := fields{"routeTableId": table.text("id")}
			routes, _ := table["routes"].([]any)
			for _, route := range o.find(inTable, "aws:ec2/route:Route") {
				routes = append(routes, route.renamed(fields{"destinationCidrBlock": "cidrBlock", "destinationIpv6CidrBlock": "ipv6CidrBlock"}))
			}
			table["routes"], table["associations"] = routes, o.find(inTable, "aws:ec2/routeTableAssociation:RouteTableAssociation")
		},
	}.answer,
	"aws:vpc/getSecurityGroupRule:getSecurityGroupRule":   groupRule,
	"aws:vpc/getSecurityGroupRules:getSecurityGroupRules": groupRules,
	"aws:route53/getZone:getZone": fromState{
		types: words{"aws:route53/zone:Zone"}, match: fields{"zoneId": "id"},
		derive:   func(_ object, zone values) { zone["privateZone"] = !property.IsZero(zone["vpcs"]) },
		fallback: zoneOutputs,
	}.answer,

	// Databases.
	"aws:rds/getEngineVersion:getEngineVersion": func(o object) values {
		return values{"versionActual": fullVersion(o.text("engine"), o.text("version"))}
	},
	"aws:rds/getCluster:getCluster": fromState{
		types: words{"aws:rds/cluster:Cluster"}, match: fields{"clusterIdentifier": "clusterIdentifier"},
		renamed: fields{"engineVersionActual": "engineVersion"},
		derive: func(o object, cluster values) {
			cluster["clusterMembers"] = column(o.find(fields{"clusterIdentifier": cluster.text("id")}, memberType), "identifier")
		},
	}.answer,
	"aws:rds/getInstance:getInstance": fromState{
		types: words{instanceType, memberType}, match: fields{"dbInstanceIdentifier": "identifier"},
		renamed: fields{
			"identifier": "id", "arn": "dbInstanceArn", "dbiResourceId": "resourceId", "clusterIdentifier": "dbClusterIdentifier",
			"engineVersionActual": "engineVersion", "instanceClass": "dbInstanceClass", "username": "masterUsername",
			"dbSubnetGroupName": "dbSubnetGroup", "vpcSecurityGroupIds": "vpcSecurityGroups", "dbParameterGroupName": "parameterGroupName",
			"backupWindow": "preferredBackupWindow", "maintenanceWindow": "preferredMaintenanceWindow",
		},
		derive: func(o object, instance values) {
			for _, cluster := range o.find(fields{"id": instance.text("clusterIdentifier")}, "aws:rds/cluster:Cluster") {
				instance["engineVersion"], instance["port"] = cluster["engineVersionActual"], cluster["port"]
			}
			host := cmp.Or(instance["address"], instance["endpoint"]) // a member's endpoint has no port
			instance["address"], instance["endpoint"] = host, fmt.Sprint(host, ":", instance["port"])
			instance["dbParameterGroups"] = strings.Fields(instance.text("parameterGroupName"))
		},
	}.answer,
	"aws:rds/getInstances:getInstances": func(o object) values {
		if o.filter("engine") == "" {
			return nil
		}
		return values{"instanceIdentifiers": column(o.find(fields{"engine": o.filter("engine")}, instanceType, memberType), "identifier")}
	},
	"aws:rds/getSubnetGroup:getSubnetGroup": fromState{types: words{"aws:rds/subnetGroup:SubnetGroup"}, match: fields{"name": "name"}}.answer,
	"aws:rds/getProxy:getProxy":             fromState{types: words{proxyType}, match: fields{"name": "name"}}.answer,
	"aws:cloudwatch/getLogGroups:getLogGroups": func(o object) values {
		names := column(o.find(nil, "aws:cloudwatch/logGroup:LogGroup"), "name")
		return values{"logGroupNames": slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, o.text("logGroupNamePrefix")) })}
	},

	// Services, roles, keys and secrets.
	"aws:ecs/getService:getService": fromState{
		types: words{"aws:ecs/service:Service"}, match: fields{"clusterArn": "cluster", "serviceName": "name"},
		fallback: func(o object) values {
			return arnAsID(o, "ecs", "service/"+lastSegment(o.text("clusterArn"))+"/"+o.text("serviceName"))
		},
	}.answer,
	"aws:ecs/getTaskDefinition:getTaskDefinition": func(o object) values {
		revision := lastSegment(o.text("taskDefinition"))
		family, _, _ := strings.Cut(revision, ":")
		found := values{"id": family, "family": family, "arn": o.arn("ecs", "task-definition/"+revision)}
		if deployed := o.cloud.Before("aws:ecs/taskDefinition:TaskDefinition", family); deployed != nil {
			for _, key := range (words{"taskRoleArn", "executionRoleArn", "containerDefinitions"}) {
				found[key] = property.Get(deployed.Outputs, key)
			}
		}
		return found
	},
	"aws:kms/getKey:getKey":                  keyOutputs,
	"aws:secretsmanager/getSecret:getSecret": secretOutputs,
	"aws:iam/getRole:getRole": fromState{
		types: words{"aws:iam/role:Role"}, match: fields{"name": "name"},
		fallback: func(o object) values {
			return values{"id": o.text("name"), "arn": o.iamARN("role/" + o.text("name")), "createDate": "2024-01-01T00:00:00Z"}
		},
	}.answer,

	// Load balancers.
	"aws:lb/getLoadBalancer:getLoadBalancer": fromState{
		types: words{"aws:lb/loadBalancer:LoadBalancer"}, match: fields{"arn": "arn"},
		fallback: func(o object) values { return values{"id": o.text("arn"), "arn": o.text("arn"), "enableHttp2": true} },
	}.answer,
	"aws:lb/getListener:getListener": listenerOnPort,
}

func byID(typeToken string, fallback compute) compute {
	return fromState{types: words{typeToken}, match: fields{"id": "id"}, fallback: fallback}.answer
}
