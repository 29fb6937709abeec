# Services.
aws:ecs/cluster:Cluster:
  replacedBy: [name]
  computed: [name, settings]
  sets: [settings]
  autoNamed: true
  unique: {noun: ECS cluster, outputs: [name], duplicate: shared}
aws:ecs/clusterCapacityProviders:ClusterCapacityProviders:
  replacedBy: [clusterName]
  sets: [capacityProviders, defaultCapacityProviderStrategies]
  untagged: true
  unique: {noun: capacity providers of, outputs: [clusterName], duplicate: shared}
aws:ecs/service:Service:
  replacedBy: [cluster, deploymentController, iamRole, launchType, name, schedulingStrategy]
  replacedIf: {capacityProviderStrategies: notForcedOrAddedOrRemoved}
  ignoredIf: {triggers: notForced}
  unread: [forceDelete, forceNewDeployment]
  computed: [cluster, iamRole, launchType, name, platformVersion, triggers]
  defaults: {availabilityZoneRebalancing: DISABLED, deploymentController: {type: ECS}, deploymentMaximumPercent: 200,
    deploymentMinimumHealthyPercent: 100, propagateTags: NONE, schedulingStrategy: REPLICA}
  sets: [capacityProviderStrategies, loadBalancers, placementConstraints, securityGroups, subnets]
  autoNamed: true
  unique: {noun: ECS service, outputs: [cluster, name]}
aws:ecs/taskDefinition:TaskDefinition:
  inPlace: [skipDestroy, tags, trackLatest]
  computed: [enableFaultInjection, networkMode]
  sets: [containerDefinitions, environment, placementConstraints, requiresCompatibilities, secrets, volumes]
  documents: [containerDefinitions]
  revisionOf: family
aws:appautoscaling/target:Target:
  replacedBy: [resourceId, scalableDimension, serviceNamespace]
  computed: [roleArn, suspendedState]
  unique: {noun: scalable target, outputs: [resourceId, scalableDimension], duplicate: shared}
aws:appautoscaling/policy:Policy:
  replacedBy: [name, resourceId, scalableDimension, serviceNamespace]
  computed: [name]
  defaults: {policyType: StepScaling}
  sets: [dimensions, metrics, stepAdjustments]
  fromOutputs: [targetTrackingScalingPolicyConfiguration]
  untagged: true
  autoNamed: true
  unique: {noun: scaling policy, outputs: [resourceId, scalableDimension, name], duplicate: shared}
aws:appautoscaling/scheduledAction:ScheduledAction:
  recent: true
  replacedBy: [name, resourceId, scalableDimension, serviceNamespace]
  computed: [name]
  defaults: {timezone: UTC}
  untagged: true
  autoNamed: true
  unique: {noun: scheduled action, outputs: [resourceId, scalableDimension, name], duplicate: shared}
aws:cloudwatch/metricAlarm:MetricAlarm:
  recent: true
  replacedBy: [name]
  computed: [evaluateLowSampleCountPercentiles, name]
  defaults: {actionsEnabled: true, treatMissingData: missing}
  sets: [alarmActions, insufficientDataActions, metricQueries, okActions]
  fromOutputs: [metricQueries]
  autoNamed: true
  unique: {noun: alarm, outputs: [name], duplicate: shared}
aws:scheduler/schedule:Schedule:
  recent: true
  replacedBy: [groupName, name, namePrefix]
  computed: [groupName, name, namePrefix]
  defaults: {scheduleExpressionTimezone: UTC, state: ENABLED}
  sets: [capacityProviderStrategies, securityGroups, subnets]
  untagged: true
  autoNamed: true
  unique: {noun: schedule, outputs: [groupName, name]}
aws:servicediscovery/privateDnsNamespace:PrivateDnsNamespace:
  recent: true
  replacedBy: [name, vpc]
  computed: [name]
  autoNamed: true
  unique: {noun: Cloud Map namespace, outputs: [vpc, name]}
aws:servicediscovery/service:Service:
  recent: true
  replacedBy: [healthCheckCustomConfig, name, namespaceId, type]
  computed: [name, namespaceId, type]
  keys: discovery
  autoNamed: true
aws:lb/targetGroup:TargetGroup:
  named: target group
  replacedBy: [ipAddressType, port, protocol, protocolVersion, targetType, vpcId]
  computed: [connectionTermination, healthCheck, ipAddressType, loadBalancingAlgorithmType,
    loadBalancingAnomalyMitigation, loadBalancingCrossZoneEnabled, preserveClientIp, protocolVersion, stickiness,
    targetFailovers, targetGroupHealth, targetHealthStates]
  defaults: {deregistrationDelay: 300, targetType: instance}
  documents: [deregistrationDelay]
aws:lb/listenerRule:ListenerRule:
  replacedBy: [listenerArn]
  computed: [priority]
  sets: [conditions, values]
  keys: priority
aws:lb/loadBalancer:LoadBalancer:
  recent: true
  named: load balancer
  replacedBy: [customerOwnedIpv4Pool, internal, loadBalancerType]
  computed: [internal, ipAddressType, securityGroups, subnetMappings, subnets]
  defaults: {clientKeepAlive: 3600, desyncMitigationMode: defensive, enableHttp2: true, idleTimeout: 60,
    loadBalancerType: application, xffHeaderProcessingMode: append}
  sets: [securityGroups, subnetMappings, subnets]
aws:lb/listener:Listener:
  recent: true
  replacedBy: [loadBalancerArn]
  computed: [protocol, sslPolicy, routingHttpRequestXAmznMtlsClientcertHeaderName,
    routingHttpRequestXAmznMtlsClientcertIssuerHeaderName, routingHttpRequestXAmznMtlsClientcertLeafHeaderName,
    routingHttpRequestXAmznMtlsClientcertSerialNumberHeaderName, routingHttpRequestXAmznMtlsClientcertSubjectHeaderName,
    routingHttpRequestXAmznMtlsClientcertValidityHeaderName, routingHttpRequestXAmznTlsCipherSuiteHeaderName,
    routingHttpRequestXAmznTlsVersionHeaderName, routingHttpResponseAccessControlAllowCredentialsHeaderValue,
    routingHttpResponseAccessControlAllowHeadersHeaderValue, routingHttpResponseAccessControlAllowMethodsHeaderValue,
    routingHttpResponseAccessControlAllowOriginHeaderValue, routingHttpResponseAccessControlExposeHeadersHeaderValue,
    routingHttpResponseAccessControlMaxAgeHeaderValue, routingHttpResponseContentSecurityPolicyHeaderValue,
    routingHttpResponseServerEnabled, routingHttpResponseStrictTransportSecurityHeaderValue,
    routingHttpResponseXContentTypeOptionsHeaderValue, routingHttpResponseXFrameOptionsHeaderValue]
aws:lb/listenerCertificate:ListenerCertificate:
  recent: true
  inPlace: []
  untagged: true
  unique: {noun: listener certificate, outputs: [listenerArn, certificateArn], duplicate: shared}
aws:wafv2/webAclAssociation:WebAclAssociation:
  recent: true
  inPlace: []
  untagged: true
  unique: {noun: web ACL of, outputs: [resourceArn], duplicate: shared}

# Logs, roles and secrets.
aws:cloudwatch/logGroup:LogGroup:
  named: log group
  replacedBy: [logGroupClass]
  computed: [logGroupClass]
  holds: the logs
  keptBy: skipDestroy
aws:iam/role:Role:
  named: IAM role
  replacedBy: [path]
  computed: [inlinePolicies, managedPolicyArns]
  defaults: {maxSessionDuration: 3600, path: /}
  sets: [Action, Resource, Statement, inlinePolicies, managedPolicyArns]
  documents: [assumeRolePolicy]
aws:iam/rolePolicy:RolePolicy:
  replacedBy: [name, namePrefix, role]
  computed: [name]
  sets: [Action, Resource, Statement]
  documents: [policy]
  untagged: true
  autoNamed: true
  unique: {noun: role policy, outputs: [role, name], duplicate: shared}
aws:iam/rolePolicyAttachment:RolePolicyAttachment:
  replacedBy: [policyArn, role]
  deleteFirst: true
  untagged: true
  unique: {noun: policy attachment, outputs: [role, policyArn], duplicate: shared}
aws:secretsmanager/secret:Secret:
  named: secret
  computed: [policy, replicas]
  defaults: {recoveryWindowInDays: 30}
  documents: [policy]
  holds: the secret
aws:secretsmanager/secretVersion:SecretVersion:
  replacedBy: [secretBinary, secretId, secretString]
  computed: [versionStages]
  sets: [versionStages]
  untagged: true
  revisionOf: secretId
