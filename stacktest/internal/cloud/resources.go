package cloud

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/property"
)

// resources says what AWS computes for each type, by token.
var resources = map[string]compute{
	// Networks.
	"aws:ec2/vpc:Vpc":       vpcOutputs,
	"aws:ec2/subnet:Subnet": subnetOutputs,
	"aws:ec2/securityGroup:SecurityGroup": func(o object) values {
		return ec2Object("sg", "security-group")(o).with(values{"name": o.name("name"), "description": "Managed by Pulumi"})
	},
	"aws:ec2/securityGroupRule:SecurityGroupRule": func(o object) values {
		return values{"id": "sgrule-" + o.random(10, digits), "securityGroupRuleId": "sgr-0" + o.hex(16)}
	},
	"aws:ec2/routeTable:RouteTable": ec2Object("rtb", "route-table"),
	"aws:ec2/route:Route": func(o object) values {
		return values{"id": "r-" + o.text("routeTableId") + o.random(10, digits), "state": "active", "origin": "CreateRoute"}
	},
	"aws:ec2/routeTableAssociation:RouteTableAssociation":                       ec2ID("rtbassoc"),
	"aws:ec2/mainRouteTableAssociation:MainRouteTableAssociation":               ec2ID("rtbassoc"),
	"aws:ec2/vpcEndpointRouteTableAssociation:VpcEndpointRouteTableAssociation": ec2ID("a-vpce"),
	"aws:ec2/vpnGatewayRoutePropagation:VpnGatewayRoutePropagation": func(o object) values {
		return values{"id": o.text("vpnGatewayId") + "_" + o.text("routeTableId")}
	},
	"aws:ec2/networkAcl:NetworkAcl": ec2Object("acl", "network-acl"),
	"aws:ec2/networkAclRule:NetworkAclRule": func(o object) values {
		return values{"id": "nacl-" + o.random(10, digits)}
	},
	"aws:ec2/networkAclAssociation:NetworkAclAssociation":         ec2ID("aclassoc"),
	"aws:ec2/internetGateway:InternetGateway":                     ec2Object("igw", "internet-gateway"),
	"aws:ec2/egressOnlyInternetGateway:EgressOnlyInternetGateway": ec2ID("eigw"),
	"aws:ec2/carrierGateway:CarrierGateway":                       ec2Object("cagw", "carrier-gateway"),
	"aws:ec2/natGateway:NatGateway":                               natOutputs,
	"aws:ec2/defaultSecurityGroup:DefaultSecurityGroup":           defaultGroupOutputs,
	"aws:ec2/flowLog:FlowLog":                                     ec2Object("fl", "vpc-flow-log"),
	"aws:ec2/vpnGateway:VpnGateway":                               ec2Object("vgw", "vpn-gateway"),
	"aws:ec2/vpcPeeringConnection:VpcPeeringConnection":           ec2ID("pcx"),
	"aws:ec2/networkInterface:NetworkInterface":                   ec2Object("eni", "network-interface"),
	"aws:ec2/managedPrefixList:ManagedPrefixList":                 ec2Object("pl", "prefix-list"),
	"aws:ec2transitgateway/transitGateway:TransitGateway":         ec2Object("tgw", "transit-gateway"),
	"aws:ec2/vpcEndpoint:VpcEndpoint": func(o object) values {
		return ec2Object("vpce", "vpc-endpoint")(o).with(values{"prefixListId": "pl-" + o.hex(8), "vpcEndpointType": "Gateway"})
	},
	"aws:ec2/eip:Eip": func(o object) values {
		return values{"id": o.id("eipalloc"), "allocationId": o.id("eipalloc"), "domain": "vpc", "publicIp": "198.51.100.1" + o.random(2, digits)}
	},
	"aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule": groupRuleOutputs,
	"aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule":   groupRuleOutputs,

	// Databases.
	"aws:rds/cluster:Cluster": func(o object) values {
		name := o.nameAsID("clusterIdentifier")
		return databaseOutputs(o, "cluster:"+name).with(values{
			"id":                name,
			"clusterIdentifier": name,
			"clusterResourceId": "cluster-" + o.random(26, upper),
			"endpoint":          databaseHost(o, name+".cluster-"),
			"readerEndpoint":    databaseHost(o, name+".cluster-ro-"),
			"availabilityZones": o.zones(),
			"masterUsername":    restoredUser,
		})
	},
	"aws:rds/clusterInstance:ClusterInstance": func(o object) values {
		name := o.nameAsID("identifier")
		return databaseOutputs(o, "db:"+name).with(values{
			"id":            name,
			"identifier":    name,
			"dbiResourceId": "db-" + o.random(26, upper),
			"endpoint":      databaseHost(o, name+"."),
		})
	},
	"aws:rds/instance:Instance": func(o object) values {
		// A replica takes these from its source, unless it sets them.
		for _, source := range o.find(fields{"identifier": o.text("replicateSourceDb")}, instanceType) {
			values{"engine": source["engine"], "engineVersion": source["engineVersionActual"], "allocatedStorage": source["allocatedStorage"]}.fill(o.inputs)
		}
		name, id := o.name("identifier"), "db-"+o.random(26, upper)
		host := databaseHost(o, name+".")
		return databaseOutputs(o, "db:"+name).with(values{
			"id":         id,
			"resourceId": id,
			"identifier": name,
			"address":    host,
			"username":   restoredUser,
			"endpoint":   host + ":" + strconv.Itoa(databasePort(o)),
		})
	},
	"aws:rds/subnetGroup:SubnetGroup":                     namedObject("rds", "subgrp:"),
	"aws:rds/parameterGroup:ParameterGroup":               namedObject("rds", "pg:"),
	"aws:rds/clusterParameterGroup:ClusterParameterGroup": namedObject("rds", "cluster-pg:"),
	"aws:rds/optionGroup:OptionGroup":                     namedObject("rds", "og:"),
	proxyType: func(o object) values {
		name := o.nameAsID("name")
		return values{"id": name, "name": name, "arn": o.arn("rds", "db-proxy:prx-0"+o.hex(16)), "endpoint": databaseHost(o, name+".proxy-")}
	},
	"aws:rds/proxyDefaultTargetGroup:ProxyDefaultTargetGroup": func(o object) values {
		return values{"id": o.text("dbProxyName"), "name": "default", "arn": o.arn("rds", "target-group:prx-tg-0"+o.hex(16))}
	},
	"aws:rds/proxyTarget:ProxyTarget": func(o object) values {
		kind, identifier := "RDS_INSTANCE", cmp.Or(o.text("dbClusterIdentifier"), o.text("dbInstanceIdentifier"))
		if o.text("dbClusterIdentifier") != "" {
			kind = "TRACKED_CLUSTER"
		}
		return values{"id": o.text("dbProxyName") + "/" + o.text("targetGroupName") + "/" + kind + "/" + identifier, "type": kind, "rdsResourceId": identifier}
	},
	"aws:rds/proxyEndpoint:ProxyEndpoint": func(o object) values {
		name := o.text("dbProxyEndpointName")
		return values{
			"id": o.text("dbProxyName") + "/" + name, "arn": o.arn("rds", "db-proxy-endpoint:prx-endpoint-0"+o.hex(16)),
			"endpoint": databaseHost(o, name+".endpoint.proxy-"),
		}
	},

	// Services, tasks and their scaling.
	"aws:ecs/cluster:Cluster": func(o object) values {
		arn := o.arn("ecs", "cluster/"+o.name("name"))
		return values{"id": arn, "arn": arn, "name": o.name("name")}
	},
	"aws:ecs/clusterCapacityProviders:ClusterCapacityProviders": func(o object) values {
		return values{"id": o.text("clusterName")}
	},
	"aws:ecs/service:Service": func(o object) values {
		// A service is read as CLUSTER/NAME, although its ID is the ARN.
		if deployed := o.cloud.Before("aws:ecs/service:Service", o.arn("ecs", "service/"+o.knownID)); deployed != nil {
			return property.PlainMap(deployed.Outputs)
		}
		cluster := cmp.Or(lastSegment(o.text("cluster")), "default")
		return values{
			"id":      o.arn("ecs", "service/"+cluster+"/"+o.name("name")),
			"name":    o.name("name"),
			"cluster": o.arn("ecs", "cluster/"+cluster),
		}
	},
	"aws:ecs/taskDefinition:TaskDefinition": func(o object) values {
		family, revision := o.arn("ecs", "task-definition/"+o.text("family")), o.update
		return values{
			"id":                 o.text("family"),
			"arn":                family + ":" + strconv.Itoa(revision),
			"arnWithoutRevision": family,
			"revision":           revision,
		}
	},
	"aws:appautoscaling/target:Target": func(o object) values {
		return values{"id": o.text("resourceId"), "arn": o.arn("application-autoscaling", "scalable-target/"+o.hex(36))}
	},
	"aws:appautoscaling/policy:Policy": func(o object) values {
		target := o.text("serviceNamespace") + "/" + o.text("resourceId")
		return namedObject("autoscaling", "scalingPolicy:"+o.uuid()+":resource/"+target+":policyName/")(o)
	},
	"aws:appautoscaling/scheduledAction:ScheduledAction": func(o object) values {
		name, target := o.name("name"), o.text("serviceNamespace")+"/"+o.text("resourceId")
		return values{
			"id":   name + "-" + o.text("serviceNamespace") + "-" + o.text("resourceId"),
			"name": name,
			"arn":  o.arn("autoscaling", "scheduledAction:"+o.uuid()+":resource/"+target+":scheduledActionName/"+name),
		}
	},
	"aws:scheduler/schedule:Schedule": func(o object) values {
		group := cmp.Or(o.text("groupName"), "default")
		return values{"id": group + "/" + o.name("name"), "name": o.name("name"), "groupName": group, "arn": o.arn("scheduler", "schedule/"+group+"/"+o.name("name"))}
	},
	"aws:servicediscovery/privateDnsNamespace:PrivateDnsNamespace": func(o object) values {
		return cloudMapObject(o, "ns", "namespace").with(values{"hostedZone": "Z" + o.random(20, upper+digits)})
	},
	"aws:servicediscovery/service:Service": func(o object) values { return cloudMapObject(o, "srv", "service") },

	// Load balancers.
	"aws:lb/loadBalancer:LoadBalancer": func(o object) values {
		kind := "app/"
		if o.text("loadBalancerType") == "network" {
			kind = "net/"
		}
		suffix := kind + o.name("name") + "/" + o.hex(16)
		return arnAsID(o, elb, "loadbalancer/"+suffix).with(values{
			"name":      o.name("name"),
			"arnSuffix": suffix,
			"dnsName":   o.name("name") + "-" + o.random(10, digits) + "." + o.region + ".elb." + o.dnsSuffix(),
			"zoneId":    "Z35SXDOTRQ7X7K",
		})
	},
	"aws:lb/targetGroup:TargetGroup": func(o object) values {
		suffix := "targetgroup/" + o.name("name") + "/" + o.hex(16)
		return arnAsID(o, elb, suffix).with(values{"name": o.name("name"), "arnSuffix": suffix})
	},
	"aws:lb/listener:Listener": func(o object) values {
		_, balancer, _ := strings.Cut(o.text("loadBalancerArn"), "/")
		return arnAsID(o, elb, "listener/"+balancer+"/"+o.hex(16))
	},
	"aws:lb/listenerRule:ListenerRule": func(o object) values {
		_, listener, _ := strings.Cut(o.text("listenerArn"), "/")
		return arnAsID(o, elb, "listener-rule/"+listener+"/"+o.hex(16)).with(values{"priority": 1})
	},
	"aws:lb/listenerCertificate:ListenerCertificate": func(o object) values {
		return values{"id": o.text("listenerArn") + "_" + o.text("certificateArn")}
	},
	"aws:wafv2/webAclAssociation:WebAclAssociation": func(o object) values {
		return values{"id": o.text("webAclArn") + "," + o.text("resourceArn")}
	},

	// Certificates and names.
	"aws:acm/certificateValidation:CertificateValidation": func(object) values { return values{"id": "2024-01-01 00:00:00 +0000 UTC"} },
	"aws:acm/certificate:Certificate": func(o object) values {
		var options []any
		names, _ := property.Get(o.inputs, "subjectAlternativeNames").([]any)
		for _, name := range append([]any{o.text("domainName")}, slices.DeleteFunc(names, func(name any) bool { return name == o.text("domainName") })...) {
			// The record is the same for each certificate with the name.
			base := strings.TrimPrefix(fmt.Sprint(name), "*.")
			hash := sha256.Sum256([]byte(base))
			options = append(options, map[string]any{
				"domainName": name, "resourceRecordType": "CNAME",
				"resourceRecordName": fmt.Sprintf("_%x.%s.", hash[:16], base), "resourceRecordValue": fmt.Sprintf("_%x.acm-validations.aws.", hash[16:]),
			})
		}
		return arnAsID(o, "acm", "certificate/"+o.uuid()).with(values{"domainValidationOptions": options})
	},
	"aws:route53/zone:Zone": zoneOutputs,
	"aws:route53/record:Record": func(o object) values {
		return values{"id": o.text("zoneId") + "_" + o.text("name") + "_" + o.text("type"), "fqdn": o.text("name")}
	},

	// Roles, keys, secrets, logs and files.
	"aws:iam/role:Role": func(o object) values {
		name := o.nameAsID("name")
		return values{"id": name, "name": name, "arn": o.iamARN("role" + cmp.Or(o.text("path"), "/") + name), "uniqueId": "AROA" + o.random(17, upper)}
	},
	"aws:iam/policy:Policy": func(o object) values {
		arn := o.iamARN("policy" + cmp.Or(o.text("path"), "/") + o.name("name"))
		return values{"id": arn, "arn": arn, "name": o.name("name"), "policyId": "ANPA" + o.random(17, upper)}
	},
	"aws:iam/rolePolicy:RolePolicy": func(o object) values {
		return values{"id": o.text("role") + ":" + o.name("name"), "name": o.name("name")}
	},
	"aws:iam/rolePolicyAttachment:RolePolicyAttachment": func(o object) values {
		return values{"id": o.text("role") + "-" + o.random(26, digits)}
	},
	"aws:kms/key:Key":                  keyOutputs,
	"aws:kms/alias:Alias":              namedObject("kms", ""),
	"aws:secretsmanager/secret:Secret": secretOutputs,
	"aws:secretsmanager/secretVersion:SecretVersion": func(o object) values {
		return values{
			"id":            o.text("secretId") + "|" + o.uuid(),
			"arn":           o.text("secretId"),
			"versionId":     o.uuid(),
			"versionStages": []string{"AWSCURRENT"},
		}
	},
	"aws:ssm/parameter:Parameter": func(o object) values {
		name := o.nameAsID("name")
		return values{"id": name, "name": name, "arn": o.arn("ssm", "parameter/"+strings.TrimPrefix(name, "/")), "version": 1}
	},
	"aws:cloudwatch/logGroup:LogGroup":       namedObject("logs", "log-group:"),
	"aws:cloudwatch/metricAlarm:MetricAlarm": namedObject("cloudwatch", "alarm:"),
	"aws:efs/fileSystem:FileSystem": func(o object) values {
		id := o.id("fs")
		return values{
			"id":      id,
			"arn":     o.arn("elasticfilesystem", "file-system/"+id),
			"dnsName": id + ".efs." + o.region + "." + o.dnsSuffix(),
		}
	},
	"aws:efs/accessPoint:AccessPoint": func(o object) values {
		return values{"id": o.id("fsap"), "arn": o.arn("elasticfilesystem", "access-point/"+o.id("fsap"))}
	},
	"aws:efs/mountTarget:MountTarget": ec2ID("fsmt"),

	// Random values.
	"random:index/randomPassword:RandomPassword": func(o object) values {
		return values{"id": "none", "result": resource.MakeSecret(resource.NewProperty(randomText(o)))}
	},
	"random:index/randomString:RandomString": func(o object) values {
		return values{"id": randomText(o), "result": randomText(o)}
	},
	"random:index/randomId:RandomId": func(o object) values {
		h := o.random(2*max(0, int(input(o, "byteLength", 0.0))), digits+"abcdef")
		bytes, _ := hex.DecodeString(h)
		id := base64.RawURLEncoding.EncodeToString(bytes)
		return values{"id": id, "hex": o.text("prefix") + h, "b64Url": o.text("prefix") + id}
	},
	"random:index/randomPet:RandomPet": func(o object) values {
		return values{"id": strings.TrimPrefix(o.text("prefix")+"-"+o.random(6, lower)+"-"+o.hex(6), "-")}
	},
	"random:index/randomInteger:RandomInteger": func(o object) values {
		least, most := int(input(o, "min", 0.0)), int(input(o, "max", 0.0))
		result := least + int(binary.BigEndian.Uint32(o.seed[:]))%max(1, most-least+1)
		return values{"id": strconv.Itoa(result), "result": result}
	},
	"random:index/randomUuid:RandomUuid": func(o object) values {
		return values{"id": o.uuid(), "result": o.uuid()}
	},
}
