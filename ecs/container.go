package ecs

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/traffic"
)

// Container is one container of a task. The containers of a task share localhost, and their output
// goes to the log group of the service or task.
type Container struct {
	// Image is the image to run. Required. The service may pull from the ECR repository that it names.
	Image pulumi.StringInput
	// RegistryCredentials is the [SecretsManager] secret with the user name and password
	// of a private registry other than ECR. Default: none.
	RegistryCredentials Secret
	// EntryPoint replaces the image's. Default: the image's.
	EntryPoint pulumi.StringArray
	// Command replaces the image's, with one element per argument. Default: the image's.
	Command pulumi.StringArray
	// Env holds variables that anyone who can read the task definition can see, so a Pulumi secret
	// is refused here, in EntryPoint and in Command. Default: none.
	Env pulumi.StringMap
	// Secrets holds variables that ECS fetches when it starts a task. Default: none.
	Secrets map[string]Secret
	// Databases holds the databases and proxies that the container uses. Each is opened to the
	// tasks, and the key "DB" sets the variables DB_HOST, DB_PORT, DB_NAME and DB_USER. It also sets
	// DB_PASSWORD, or else lets the task role log in with IAM. Default: none.
	Databases map[string]Connection
	// Calls holds the services that the container calls. Each one's port is opened to the tasks, and
	// the variable that is its key is set to HOST:PORT. Default: none.
	Calls map[string]Endpoint

	// Port is the TCP port that the container serves. It is open to nothing until a load balancer
	// or AllowFrom says so. Default: none.
	Port int
	// Ports holds the ports that other services ask for with [Service.Endpoint], by name. Default: none.
	Ports map[string]Port
	// ExtraPorts holds other single TCP and UDP ports that it listens on. Default: none.
	ExtraPorts traffic.Ports
	// HealthCheck is a command that tells ECS whether the container works. Default: none; ECS does
	// not run the image's HEALTHCHECK.
	HealthCheck *HealthCheck
	// DependsOn holds the containers that must reach a state before this one starts. Default: none.
	DependsOn map[string]ContainerState
	// Optional lets the task live on when this container ends, as a set-up step needs. At least one
	// container must not be optional. Default: false, so the container is essential.
	Optional bool

	// CPU is the container's guaranteed part of the task's. Default: a share of what is left.
	CPU int
	// Memory is the MiB above which the container is killed. Default: only the task's limit.
	Memory int
	// Mounts holds the volumes that the container sees, by absolute path. Default: none.
	Mounts map[string]Mount
	// ReadOnlyRoot makes everything but its mounts read-only. ECS Exec cannot enter such a
	// container. Default: false.
	ReadOnlyRoot bool
	// User is the user, or user:group, to run as. Default: the image's.
	User string
	// WorkingDir is the directory to run in. Default: the image's.
	WorkingDir string
	// StopTimeout is the time from SIGTERM to SIGKILL, from 2 seconds to 2 minutes. Default: 30 seconds.
	StopTimeout time.Duration

	// Logs says how its output is delivered. Default: to the log group, in the account's mode.
	Logs Logs
	// LogRouter makes it the FireLens router for the other containers. Default: it is none.
	LogRouter *LogRouter
}

// HealthCheck is a command that runs in a container and exits with 0 while it is healthy.
type HealthCheck struct {
	// Command is a program and its arguments, or a single line for the shell. Docker's forms that
	// start with CMD or CMD-SHELL work too. Required.
	Command []string
	// Interval is the time between checks, from 5 seconds to 5 minutes. Default: 30 seconds.
	Interval time.Duration
	// Timeout is how long a check may run, from 2 seconds to 1 minute. Default: 5 seconds.
	Timeout time.Duration
	// Retries is how many failures in a row make the container unhealthy, up to 10. Default: 3.
	Retries int
	// StartPeriod is how long failures do not count at first, up to 5 minutes. Default: 0.
	StartPeriod time.Duration
}

// ContainerState is how far a container must have come before one that depends on it starts.
type ContainerState string

const (
	// Started is reached when the container starts. It is the zero ContainerState too.
	Started ContainerState = "START"
	// Healthy is reached when its HealthCheck passes.
	Healthy ContainerState = "HEALTHY"
	// Completed is reached when an Optional container exits.
	Completed ContainerState = "COMPLETE"
	// Succeeded is reached when an Optional container exits with 0.
	Succeeded ContainerState = "SUCCESS"
)

// Mount puts a volume in a container.
type Mount struct {
	// Volume is a key of [ServiceArgs.Volumes]. Required.
	Volume string
	// ReadOnly keeps the container from writing to it. Default: false.
	ReadOnly bool
}

// container is a checked Container: the part of its definition that is known, and the inputs that complete it.
type container struct {
	definition
	field               string
	port                int
	image               pulumi.StringInput
	entryPoint, command []pulumi.StringInput
	env                 []variable[pulumi.StringInput]
	secrets             []variable[Secret]
	registry            Secret

	// routed says that its output goes to the log router.
	routed     bool
	logOptions []variable[pulumi.StringInput]
	logSecrets []variable[Secret]
}

// imageFormat refuses a scheme, and the empty tag that an unset variable leaves.
var imageFormat = pattern(`an image with no scheme, such as "nginx:1.27"`, `^([:/@]?[\w.+#-]+)+$`, 1024, nil)

func (t *taskSpec) addContainer(p *check.Problems, name string, given Container, exec bool) {
	field := check.Key("Containers", name)
	checkName(p, field, name)
	c := &container{
		field: field,
		port:  given.Port,
		image: p.String(field+".Image", given.Image, imageFormat),
		definition: definition{
			Name:         name,
			Essential:    !given.Optional,
			CPU:          p.Within(field+".CPU", given.CPU, 0, fargateSizes[len(fargateSizes)-1].cpu),
			Memory:       given.Memory,
			PortMappings: portMappings(p, field, given),
			HealthCheck:  given.HealthCheck.checked(p, field+".HealthCheck"),
			DependsOn:    dependencies(p, field+".DependsOn", given.DependsOn),
			MountPoints:  t.mountPoints(p, field+".Mounts", given.Mounts),
			ReadOnlyRoot: given.ReadOnlyRoot,
			User:         strings.TrimSpace(given.User),
			WorkingDir:   strings.TrimSpace(given.WorkingDir),
		},
		entryPoint: t.arguments(p, field+".EntryPoint", given.EntryPoint),
		command:    t.arguments(p, field+".Command", given.Command),
	}
	t.addVariables(p, c, t.withConnections(p, field, given))
	t.addLogs(p, c, given)
	if given.Memory != 0 {
		const dockerMinimum = 6
		p.Within(field+".Memory", given.Memory, dockerMinimum, fargateSizes[len(fargateSizes)-1].memory)
	}
	if given.StopTimeout != 0 {
		c.StopTimeout = seconds(p, field+".StopTimeout", given.StopTimeout, 2*time.Second, 2*time.Minute)
	}
	if registry := given.RegistryCredentials; registry.store != 0 {
		if c.registry = registry.checked(p, field+".RegistryCredentials"); registry.store != secretsManager || registry.key != nil {
			p.Addf(field+".RegistryCredentials", "must be a whole secret; give ecs.SecretsManager(arn) with no Key")
		}
	}
	if exec && !given.ReadOnlyRoot {
		// An init process reaps what the Exec agent leaves behind.
		c.Linux = &linuxParameters{Init: true}
	}
	t.containers = append(t.containers, c)
}

func checkName(p *check.Problems, field, name string) {
	if len(name) > 255 || !plainName.MatchString(name) {
		p.Addf(field, "ECS refuses this name; use up to 255 letters, digits, hyphens and underscores, starting with a letter or digit")
	}
}

// checked spells out the defaults that AWS would fill in, so that the definition reads back as it was sent.
func (h *HealthCheck) checked(p *check.Problems, field string) *healthCheck {
	if h == nil {
		return nil
	}
	form, command := "CMD", h.Command
	if len(command) > 0 {
		if first := strings.ToUpper(strings.TrimSpace(command[0])); first == "CMD" || first == "CMD-SHELL" {
			form, command = first, command[1:]
		} else if len(command) == 1 && len(strings.Fields(first)) > 1 {
			form = "CMD-SHELL"
		}
	}
	switch {
	case len(command) == 0 || strings.TrimSpace(command[0]) == "":
		p.Addf(field+".Command", `is empty; give a command such as []string{"curl -f http://localhost/"}, or leave HealthCheck out`)
	case form == "CMD-SHELL" && len(command) > 1:
		p.Addf(field+".Command", "the shell would run only %s; give the whole line as one element", check.Quote(command[0]))
	}
	return &healthCheck{
		Command:     slices.Concat([]string{form}, command),
		Interval:    seconds(p, field+".Interval", cmp.Or(h.Interval, 30*time.Second), 5*time.Second, 5*time.Minute),
		Timeout:     seconds(p, field+".Timeout", cmp.Or(h.Timeout, 5*time.Second), 2*time.Second, time.Minute),
		Retries:     p.Within(field+".Retries", cmp.Or(h.Retries, 3), 1, 10),
		StartPeriod: seconds(p, field+".StartPeriod", h.StartPeriod, 0, 5*time.Minute),
	}
}

var stateSynonyms = map[string]ContainerState{"started": Started, "completed": Completed, "succeeded": Succeeded}

func dependencies(p *check.Problems, field string, states map[string]ContainerState) []dependency {
	var list []dependency
	for _, name := range sortedKeys(states) {
		list = append(list, dependency{name, choose(p, check.Key(field, name), states[name], stateSynonyms, Started, Healthy, Completed, Succeeded)})
	}
	return list
}

func (t *taskSpec) mountPoints(p *check.Problems, field string, mounts map[string]Mount) []mountPoint {
	var points []mountPoint
	for _, at := range sortedKeys(mounts) {
		point := mountPoint{path.Clean(strings.TrimSpace(at)), mounts[at].Volume, mounts[at].ReadOnly}
		if !path.IsAbs(point.Path) || point.Path == "/" {
			p.Addf(check.Key(field, at), `is no place to mount a volume; give an absolute path such as "/data"`)
		}
		if slices.ContainsFunc(points, func(other mountPoint) bool { return other.Path == point.Path }) {
			p.Addf(check.Key(field, at), "%s is mounted twice; keep one", check.Quote(point.Path))
		}
		if v := t.volumes[point.Volume]; v == nil {
			p.Addf(check.Key(field, at)+".Volume", "there is no volume %s; add it to Volumes, or give one of %q", check.Quote(point.Volume), sortedKeys(t.volumes))
		} else {
			v.mounted, v.written = true, v.written || !point.ReadOnly
		}
		points = append(points, point)
	}
	slices.SortFunc(points, func(a, b mountPoint) int { return strings.Compare(a.Path, b.Path) })
	return points
}
