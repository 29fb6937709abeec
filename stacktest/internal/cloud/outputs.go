package cloud

import (
	"cmp"
	"strings"

	"github.com/driftless-go/driftless/stacktest/internal/state"
)

const (
	elb = "elasticloadbalancing"
	// restoredUser is the master user of a database that is given none, and so inherits one.
	restoredUser = "restored"
)

// ec2ID describes a type that has an ID and no ARN.
func ec2ID(prefix string) compute {
	return func(o object) values { return values{"id": o.id(prefix)} }
}

// ec2Object describes a type that has an ID, an ARN and an owner.
func ec2Object(prefix, arnType string) compute {
	return func(o object) values {
		id := o.id(prefix)
		return values{"id": id, "arn": o.arn("ec2", arnType+"/"+id), "ownerId": state.Account}
	}
}

// namedObject describes a type whose ID is its name, and whose ARN ends in it.
func namedObject(service, arnPrefix string) compute {
	return func(o object) values {
		name := o.nameAsID("name")
		return values{"id": name, "name": name, "arn": o.arn(service, arnPrefix+name)}
	}
}

// arnAsID describes an object whose ID is its ARN.
func arnAsID(o object, service, path string) values {
	arn := cmp.Or(o.knownID, o.arn(service, path))
	return values{"id": arn, "arn": arn}
}

func vpcOutputs(o object) values {
	suffix := "-0" + o.hex(32)[16:]
	v := ec2Object("vpc", "vpc")(o).with(values{
		"cidrBlock":              "10.0.0.0/16",
		"defaultNetworkAclId":    "acl" + suffix,
		"defaultRouteTableId":    "rtb" + suffix,
		"defaultSecurityGroupId": "sg" + suffix,
		"mainRouteTableId":       "rtb" + suffix,
	})
	if input(o, "assignGeneratedIpv6CidrBlock", false) {
		v["ipv6CidrBlock"] = "2001:db8:1" + o.hex(3) + "::/56"
	}
	return v
}

func subnetOutputs(o object) values {
	return ec2Object("subnet", "subnet")(o).with(values{
		"availabilityZone": cmp.Or(o.text("availabilityZone"), o.region+o.random(1, "abc")),
		"cidrBlock":        "10.0.1" + o.random(2, digits) + ".0/24",
		"vpcId":            "vpc-0" + o.hex(32)[16:],
	})
}

func groupRuleOutputs(o object) values {
	id := o.id("sgr")
	return values{"id": id, "securityGroupRuleId": id, "arn": o.arn("ec2", "security-group-rule/"+id)}
}

func databaseOutputs(o object, arnPath string) values {
	version := cmp.Or(o.text("engineVersion"), "8.0")
	v := values{
		"arn":                 o.arn("rds", arnPath),
		"port":                databasePort(o),
		"engineVersion":       version,
		"engineVersionActual": fullVersion(o.text("engine"), version),
		"hostedZoneId":        "Z2R2ITUGPM61AM",
	}
	if input(o, "manageMasterUserPassword", false) {
		v["masterUserSecrets"] = []any{map[string]any{
			"secretArn":    o.arn("secretsmanager", "secret:rds!db-"+o.uuid()+"-"+o.random(6, lower+upper)),
			"kmsKeyId":     cmp.Or(o.text("masterUserSecretKmsKeyId"), o.arn("kms", "key/"+o.uuid())),
			"secretStatus": "active",
		}}
	}
	return v
}

// fullVersion completes a major version, as AWS does.
func fullVersion(engine, version string) string {
	switch dots := strings.Count(version, "."); {
	case engine == "aurora-mysql" && dots == 1:
		return version + ".mysql_aurora.3.08.0"
	case dots == 0 || dots == 1 && !strings.Contains(engine, "postgres"):
		return version + ".4"
	}
	return version
}

func databaseHost(o object, prefix string) string {
	return prefix + "c" + o.random(11, lower+digits) + "." + o.region + ".rds." + o.dnsSuffix()
}

func databasePort(o object) int {
	if strings.Contains(o.text("engine"), "postgres") {
		return int(input(o, "port", 5432.0))
	}
	return int(input(o, "port", 3306.0))
}

func zoneOutputs(o object) values {
	id := cmp.Or(o.knownID, "Z"+o.random(20, upper+digits))
	return values{"id": id, "zoneId": id}
}

func keyOutputs(o object) values {
	id := cmp.Or(o.knownID, o.uuid())
	return values{"id": id, "keyId": id, "arn": o.arn("kms", "key/"+id)}
}

func secretOutputs(o object) values {
	arn := cmp.Or(o.knownID, o.text("arn"), o.arn("secretsmanager", "secret:"+o.name("name")+"-"+o.random(6, lower+upper)))
	return values{"id": arn, "arn": arn, "name": o.name("name")}
}

func randomText(o object) string {
	var alphabet string
	special := cmp.Or(o.text("overrideSpecial"), "!@#$%&*()-_=+[]{}<>:?")
	for _, class := range [][2]string{{"lower", lower}, {"upper", upper}, {"numeric", digits}, {"special", special}} {
		if input(o, class[0], true) {
			alphabet += class[1]
		}
	}
	return o.random(max(0, int(input(o, "length", 0.0))), cmp.Or(alphabet, lower))
}

func cloudMapObject(o object, prefix, arnType string) values {
	id := cmp.Or(o.knownID, prefix+"-"+o.random(16, lower+digits))
	return values{"id": id, "name": o.name("name"), "arn": o.arn("servicediscovery", arnType+"/"+id)}
}
