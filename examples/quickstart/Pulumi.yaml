name: quickstart
runtime: go
description: A VPC, and a database that only its private subnets can reach
