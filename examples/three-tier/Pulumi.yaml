name: three-tier
runtime: go
description: A load balancer, an autoscaled Fargate service and an Aurora cluster
config:
  image:
    type: string
    default: public.ecr.aws/nginx/nginx:1.27
    description: The image to run
  port:
    type: integer
    default: 80
    description: The port that the image serves HTTP on
  maxTasks:
    type: integer
    default: 4
    description: The most tasks that autoscaling may run; 2 always do
  allowFrom:
    type: array
    items:
      type: string
    default: []
    description: The CIDR blocks that may reach the load balancer. With none, it is closed
  certificateArn:
    type: string
    default: ""
    description: A certificate in ACM. With one the load balancer speaks HTTPS, and without one HTTP
  zones:
    type: array
    items:
      type: string
    default: [a, b]
    description: The availability zones. The first has the NAT gateway
  retiring:
    type: boolean
    default: false
    description: Lifts the database's protection, so that the stack can be destroyed
