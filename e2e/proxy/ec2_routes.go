package proxy

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

func routeCorrections() []Correction {
	routing := []string{"CreateRoute", "ReplaceRoute"}
	return []Correction{{
		Name:    "gateway-field",
		AWS:     "A NAT or egress-only gateway is accepted as GatewayId, and reported in its own field.",
		Source:  "Terraform AWS provider documentation, aws_route, the note on gateway_id",
		Actions: routing,
		Hook:    gatewayField,
	}, {
		Name:    "route-families",
		AWS:     "Of IPv6, a NAT gateway carries only 64:ff9b::/96. An egress-only gateway carries no IPv4.",
		Source:  "VPC User Guide, DNS64 and NAT64; EC2 API Reference, CreateRoute, EgressOnlyInternetGatewayId",
		Actions: routing,
		Hook:    ec2Check(ec2View.checkRouteFamily),
	}, {
		Name:    "local-routes",
		AWS:     "No route is made for the VPC's own block or a reserved one. One inside the VPC is for a whole subnet, and leads to a NAT gateway, interface or endpoint.",
		Source:  "VPC User Guide, Subnet route tables, Rules and considerations; reports to terraform-provider-aws",
		Actions: routing,
		Hook:    ec2Check(ec2View.checkDestination),
	}, {
		Name:    "same-network",
		AWS:     "A route's gateway or interface is in the table's VPC, and so is what is associated with the table.",
		Source:  "EC2 API Reference, CreateRoute, GatewayId; AssociateRouteTable",
		Actions: append([]string{"AssociateRouteTable", "EnableVgwRoutePropagation"}, routing...),
		Hook:    ec2Check(ec2View.checkSameNetwork),
	}, {
		Name:    "gateway-tables",
		AWS:     "A table that a gateway uses has no propagation, and routes only blocks of the VPC, to interfaces and Gateway Load Balancer endpoints.",
		Source:  "VPC User Guide, Gateway route tables",
		Actions: append([]string{"AssociateRouteTable", "EnableVgwRoutePropagation"}, routing...),
		Hook:    ec2Check(ec2View.checkGatewayTable),
	}, {
		Name:    "endpoint-routes",
		AWS:     "A table has one gateway endpoint for a service, whose route cannot be changed or deleted.",
		Source:  "AWS PrivateLink Guide, Gateway endpoints, Routing",
		Actions: append([]string{"CreateVpcEndpoint", "ModifyVpcEndpoint", "DeleteRoute"}, routing...),
		Hook:    ec2Check(ec2View.checkEndpointRoutes),
	}, {
		Name:    "already-associated",
		AWS:     "A subnet or gateway that is associated with one route table cannot be associated with another.",
		Source:  "EC2 API Reference, Error codes, Resource.AlreadyAssociated; reports to Terraform",
		Actions: []string{"AssociateRouteTable"},
		Hook:    ec2Check(ec2View.checkNotAssociated),
	}, {
		Name:    "gateway-filter",
		AWS:     "Route tables can be filtered by the gateway that is associated with them.",
		Source:  "EC2 API Reference, DescribeRouteTables, association.gateway-id",
		Actions: []string{"DescribeRouteTables"},
		Hook:    gatewayFilter,
	}, {
		Name:    "vgw-propagation",
		AWS:     "A route table lists the VPN gateways that propagate routes to it.",
		Source:  "EC2 API Reference, RouteTable, propagatingVgwSet",
		Actions: []string{"EnableVgwRoutePropagation", "DisableVgwRoutePropagation", "DescribeRouteTables"},
		Hook:    vgwPropagation(),
	}}
}

var (
	nat64          = netip.MustParsePrefix("64:ff9b::/96")
	reservedBlocks = []netip.Prefix{netip.MustParsePrefix("169.254.168.0/22"), netip.MustParsePrefix("fd00:ec2::/32")}
)

// destination is the zero value for a prefix list.
func (v ec2View) destination() netip.Prefix {
	block, _ := netip.ParsePrefix(cmp.Or(v.Param("DestinationCidrBlock"), v.Param("DestinationIpv6CidrBlock")))
	return block
}

func (v ec2View) table() *etree.Element { return v.get("RouteTable", v.Param("RouteTableId")) }

func (v ec2View) insideVPC(table *etree.Element, block netip.Prefix) bool {
	return slices.ContainsFunc(blocksOf(v.get("Vpc", Text(table, "vpcId"))), within(block))
}

func (v ec2View) checkRouteFamily() *Response {
	switch to := v.destination(); {
	case v.Param("NatGatewayId") != "" && to.Addr().Is6() && !within(to)(nat64):
		return v.refuse("InvalidParameterValue", "a NAT gateway cannot be the next hop for an IPv6 block outside %s", nat64)
	case v.Param("EgressOnlyInternetGatewayId") != "" && to.Addr().Is4():
		return v.refuse("InvalidParameterValue", "an egress-only gateway cannot be the next hop for an IPv4 block")
	}
	return nil
}

func (v ec2View) checkDestination() *Response {
	to := v.destination()
	if slices.ContainsFunc(reservedBlocks, within(to)) {
		return v.refuse("InvalidParameterValue", "%s is reserved", to)
	}
	vpc := Text(v.table(), "vpcId")
	own := blocksOf(v.get("Vpc", vpc))
	switch {
	case !slices.ContainsFunc(own, within(to)) || v.Param("LocalTarget") == "true":
		return nil
	case cmp.Or(v.Param("NatGatewayId"), v.Param("NetworkInterfaceId"), v.Param("InstanceId"), v.Param("VpcEndpointId")) == "":
		return v.refuse("InvalidParameterValue", "Route target is not supported: %s is inside the VPC", to)
	case slices.Contains(own, to) && v.Action == "CreateRoute":
		return v.refuse("RouteAlreadyExists", "The route identified by %s already exists", to)
	case slices.Contains(own, to) || slices.ContainsFunc(v.all("Subnet", "vpcId", vpc), func(subnet *etree.Element) bool { return slices.Contains(blocksOf(subnet), to) }):
		return nil
	}
	return v.refuse("InvalidParameterValue", "%s is inside the VPC, and is not the block of a subnet", to)
}

func (v ec2View) checkSameNetwork() *Response {
	kinds := map[string]string{
		"igw": "InternetGateway", "vgw": "VpnGateway", "eigw": "EgressOnlyInternetGateway", "nat": "NatGateway", "eni": "NetworkInterface", "subnet": "Subnet",
	}
	id := cmp.Or(v.Param("GatewayId"), v.Param("EgressOnlyInternetGatewayId"), v.Param("NatGatewayId"), v.Param("NetworkInterfaceId"), v.Param("SubnetId"))
	prefix, _, _ := strings.Cut(id, "-")
	if kinds[prefix] == "" {
		return nil
	}
	switch vpc, object := Text(v.table(), "vpcId"), v.get(kinds[prefix], id); {
	case vpc == "" || len(object.Child) == 0:
		return nil // moto knows these errors.
	case Text(object, "state") == "deleted":
		return v.refuse("InvalidParameterValue", "%s has been deleted", id)
	case !hasText(object, ".//vpcId", vpc):
		return v.refuse("InvalidParameterValue", "route table %s and %s belong to different networks", v.Param("RouteTableId"), id)
	}
	return nil
}

func (v ec2View) checkGatewayTable() *Response {
	table, fits := v.table(), false
	switch {
	case v.Action == "AssociateRouteTable" && v.Param("GatewayId") != "":
		fits = table.FindElement("propagatingVgwSet/item") == nil && !slices.ContainsFunc(table.FindElements("routeSet/item"), func(route *etree.Element) bool {
			to, _ := netip.ParsePrefix(cmp.Or(Text(route, "destinationCidrBlock"), Text(route, "destinationIpv6CidrBlock")))
			gateway := Text(route, "gatewayId")
			return gateway != "local" && (Text(route, "networkInterfaceId") == "" && !strings.HasPrefix(gateway, "vpce-") || !v.insideVPC(table, to))
		})
	case v.Action == "AssociateRouteTable" || !slices.ContainsFunc(table.FindElements("associationSet/item/gatewayId"), func(id *etree.Element) bool { return id.Text() != "" }):
		fits = true
	default:
		fits = cmp.Or(v.Param("NetworkInterfaceId"), v.Param("VpcEndpointId"), v.Param("LocalTarget")) != "" && v.insideVPC(table, v.destination())
	}
	if fits {
		return nil
	}
	return v.refuse("InvalidParameterValue", "a gateway's route table has no propagation, and routes only blocks of the VPC to interfaces and endpoints")
}

func (v ec2View) checkEndpointRoutes() *Response {
	if list := v.Param("DestinationPrefixListId"); list != "" {
		service := Text(v.get("ManagedPrefixList", list), "prefixListName")
		if endpoint := v.endpointIn(v.Param("RouteTableId"), service); endpoint != "" {
			return v.refuse("InvalidParameterValue", "the route for %s belongs to %s", list, endpoint)
		}
		return nil
	}
	if !strings.HasSuffix(v.Action, "VpcEndpoint") {
		return nil
	}
	id := v.Param("VpcEndpointId")
	service := cmp.Or(v.Param("ServiceName"), Text(v.get("VpcEndpoint", id), "serviceName"))
	for _, table := range append(v.listed("RouteTableId"), v.listed("AddRouteTableId")...) {
		if other := v.endpointIn(table, service); other != "" && other != id {
			return v.refuse("RouteAlreadyExists", "route table %s already has a route for %s", table, service)
		}
	}
	return nil
}

// endpointIn returns the ID of the gateway endpoint that a table has for a service, or "".
func (v ec2View) endpointIn(table, service string) string {
	for _, endpoint := range v.all("VpcEndpoint", "routeTableIdSet/item", table) {
		if Text(endpoint, "serviceName") == service {
			return Text(endpoint, "vpcEndpointId")
		}
	}
	return ""
}

func (v ec2View) checkNotAssociated() *Response {
	id := cmp.Or(v.Param("SubnetId"), v.Param("GatewayId"))
	for _, table := range v.all("RouteTable", "associationSet/item/*", id) {
		if other := Text(table, "routeTableId"); other != v.Param("RouteTableId") {
			return v.refuse("Resource.AlreadyAssociated", "%s is associated with %s", id, other)
		}
	}
	return nil
}

// gatewayFilter relies on moto's filter for subnets, which matches gateways too.
func gatewayFilter(r *Request, next Handler) *Response {
	for name := range r.Query {
		if r.Query.Get(name) == "association.gateway-id" {
			r.Query.Set(name, "association.subnet-id")
		}
	}
	return next(r)
}

func gatewayField(r *Request, next Handler) *Response {
	id := r.Param("GatewayId")
	for prefix, field := range map[string]string{"nat-": "NatGatewayId", "eigw-": "EgressOnlyInternetGatewayId"} {
		if strings.HasPrefix(id, prefix) {
			r.Query.Del("GatewayId")
			r.Query.Set(field, id)
		}
	}
	return next(r)
}

func vgwPropagation() Hook {
	type propagation struct{ table, gateway string }
	enabled := map[propagation]bool{}
	return func(r *Request, next Handler) *Response {
		p := propagation{r.Param("RouteTableId"), r.Param("GatewayId")}
		switch r.Action {
		case "EnableVgwRoutePropagation":
			enabled[p] = true
			return Succeed(r)
		case "DisableVgwRoutePropagation":
			delete(enabled, p)
			return Succeed(r)
		}
		response := next(r)
		for p := range enabled {
			for _, table := range response.Find("routeTableSet/item[routeTableId='" + p.table + "']") {
				SetText(Child(table, "propagatingVgwSet").CreateElement("item"), "gatewayId", p.gateway)
			}
		}
		return response
	}
}
