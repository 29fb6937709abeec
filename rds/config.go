package rds

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/driftless-go/driftless/internal/check"
	"github.com/driftless-go/driftless/internal/component"
)

const defaultBackupDays = 7

// config is the arguments of either component, checked and in canonical form.
type config struct {
	settings
	kind    *kind
	tags    pulumi.StringMapInput
	members []member
	// defaultBackups says that BackupRetentionDays was not set.
	defaultBackups bool
	// generates says that the component makes the password.
	generates bool
	// These are the arguments that only one of the components has.
	memberParameters map[string]string
	options          map[string]OptionSettings
	storage          storage
	class            string
	multiAZ          bool
	// pauses says that the serverless minimum is 0.
	pauses bool
	// givenSubnets is SubnetIDs before it was checked, which makes a list with one unknown ID unknown.
	givenSubnets pulumi.StringArrayInput
}

func newConfig(p *check.Problems, k *kind, s settings, members map[string]Member) *config {
	c := &config{settings: s, kind: k, tags: checkTags(p, s.Tags), givenSubnets: s.SubnetIDs, defaultBackups: s.BackupRetentionDays == 0}
	c.check(p, k)
	c.generates = c.checkCredentials(p)
	p.LogRetention("rds", c.LogRetentionDays)
	c.members = c.checkMembers(p, k, members)
	return c
}

func (c *config) protected() bool { return !c.Disposable && !c.Retiring }

// settings holds the arguments that clusters and instances share, under the same names.
type settings struct {
	Engine                   Engine
	AllowMajorUpgrade        bool
	ExtendedSupport          bool
	VpcID                    pulumi.StringInput
	SubnetIDs                pulumi.StringArrayInput
	Port                     int
	ExtraSecurityGroupIDs    pulumi.StringArrayInput
	PublicIP                 bool
	PlainText                bool
	CACertificate            string
	FormerKeys               map[string]string
	KMSKeyARN                pulumi.StringInput
	DatabaseName             string
	Username                 string
	Password                 pulumi.StringInput
	PasswordVersion          int
	ManagedPassword          bool
	IAMAuthentication        bool
	Parameters               map[string]string
	BackupRetentionDays      int
	BackupWindow             string
	MaintenanceWindow        string
	WaitForMaintenanceWindow bool
	LogExports               []string
	LogRetentionDays         int
	PerformanceInsightsDays  int
	MonitoringInterval       time.Duration
	Restore                  RestoreSource
	Disposable               bool
	Retiring                 bool
	TakeOver                 string
	Tags                     pulumi.StringMap
}

// settingsOf copies the shared fields. The argument types cannot embed them, as a composite
// literal could then not name them.
func settingsOf[Args ClusterArgs | InstanceArgs](args *Args) settings {
	var s settings
	from := reflect.ValueOf(args).Elem()
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		value.Set(from.FieldByName(field.Name))
	}
	return s
}

// check validates the settings and puts them in canonical form. An optional input that is not set becomes nil.
func (s *settings) check(p *check.Problems, k *kind) {
	s.Engine = s.Engine.checked(p, k)
	s.checkNetwork(p)
	s.KMSKeyARN = p.OptionalString("KMSKeyARN", s.KMSKeyARN, keyFormat)
	s.DatabaseName = p.Optional("DatabaseName", s.DatabaseName, s.Engine.databaseNameFormat())
	s.Username = p.Optional("Username", s.Username, s.Engine.usernameFormat())
	s.TakeOver = p.Optional("TakeOver", s.TakeOver, identifierFormat)
	s.Parameters = checkParameters(p, "Parameters", s.Parameters)
	s.BackupRetentionDays = cmp.Or(s.BackupRetentionDays, defaultBackupDays)
	p.Within("BackupRetentionDays", s.BackupRetentionDays, 1, 35)
	s.checkTLS(p)
	s.checkSupport(p)
	s.checkWindows(p)
	s.checkLogs(p)
	s.checkMonitoring(p)
	s.Restore = s.Restore.checked(p)
	if s.Disposable && s.Retiring {
		p.Addf("Retiring", "keeps a final snapshot and Disposable does not; set one of them")
	}
}

func (s *settings) checkNetwork(p *check.Problems) {
	s.VpcID = p.String("VpcID", s.VpcID, check.VpcID)
	s.SubnetIDs = p.Set("SubnetIDs", s.SubnetIDs, check.SubnetID, check.Count{
		Least: 2, Most: 20, Why: "RDS needs subnets in two zones, also for a single instance",
	})
	s.ExtraSecurityGroupIDs = p.Set("ExtraSecurityGroupIDs", s.ExtraSecurityGroupIDs, check.GroupID, check.Count{
		Most: 15, Why: "a network interface has at most 16 groups",
	})
	s.Port = cmp.Or(s.Port, s.Engine.port())
	p.Within("Port", s.Port, 1150, 65535)
}

// checkTags adds RDS's own rule to those of every service.
func checkTags(p *check.Problems, tags pulumi.StringMap) pulumi.StringMapInput {
	p.GroupedTags("RDS", tags)
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if strings.HasPrefix(strings.ToLower(key), "rds:") {
			p.Addf(check.Key("Tags", key), `RDS keeps keys that start with "rds:" for itself; choose another`)
		}
	}
	return component.Tags(tags)
}

// member is a checked entry of Instances or Replicas.
type member struct {
	Member
	key, formerKey string
}

// checkMembers returns the members in the order of their keys.
func (s *settings) checkMembers(p *check.Problems, k *kind, given map[string]Member) []member {
	if len(given) > k.maxMembers {
		p.Addf(k.membersField, "there are %d; AWS allows %d", len(given), k.maxMembers)
		return nil
	}
	p.FormerKeys(s.FormerKeys, func(key string) bool {
		_, inUse := given[key]
		return inUse
	})
	members := make([]member, 0, len(given))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		m, field := member{given[key], key, s.FormerKeys[key]}, check.Key(k.membersField, key)
		if strings.TrimSpace(key) == "" {
			p.Addf(field, "the key is empty; give the entry a name that will not change")
		}
		m.Class = checkClass(p, field+".Class", m.Class, k == clusters)
		if k == clusters {
			p.Within(field+".PromotionTier", m.PromotionTier, 0, 15)
		} else if m.PromotionTier != 0 {
			p.Addf(field+".PromotionTier", "AWS never fails over to a read replica; remove it, and set MultiAZ for a standby")
		}
		members = append(members, m)
	}
	return members
}
