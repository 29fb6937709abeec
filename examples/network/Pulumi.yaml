name: network
runtime: go
description: A VPC with public and private subnets, and two security groups
config:
  ports:
    type: string
    default: "443"
    description: What clients may reach on the load balancer, such as "80, 443" or "tcp/8000-8100"
  allowFrom:
    type: array
    items:
      type: string
    default: []
    description: The CIDR blocks of those clients. With none, the load balancer's group is closed
  zones:
    type: array
    items:
      type: string
    default: [a, b]
    description: The availability zones. Adding one touches no other
