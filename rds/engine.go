package rds

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/driftless-go/driftless/internal/check"
)

// Engine is a database engine and its version. The zero value is not set.
//
// A major version, such as "16" or "8.0", lets AWS choose the minor version and raise it in the
// maintenance window. A full version, such as "16.4", turns that off. Either way the program never
// asks for a lower version than the database runs, as AWS forces some upgrades.
//
// An upgrade to a major version goes to AWS's default minor one or, if that is no valid target, to
// the latest that is, and replaces the parameter groups. Replicas are upgraded before their source,
// except in a major upgrade of PostgreSQL, where AWS upgrades them all. Neither a major upgrade nor
// one with replicas can wait for the maintenance window.
type Engine struct {
	*dialect
	version string
}

// AuroraPostgreSQL is an engine for [NewCluster], in a version such as "16" or "16.4".
func AuroraPostgreSQL(version string) Engine { return Engine{auroraPostgreSQL, version} }

// AuroraMySQL is an engine for [NewCluster], in a version such as "8.0" or
// "8.0.mysql_aurora.3.08.0". The latter can be written "3.08.0".
func AuroraMySQL(version string) Engine { return Engine{auroraMySQL, version} }

// PostgreSQL is an engine for [NewInstance], in a version such as "16" or "16.4".
func PostgreSQL(version string) Engine { return Engine{postgreSQL, version} }

// MySQL is an engine for [NewInstance], in a version such as "8.4" or "8.4.3".
func MySQL(version string) Engine { return Engine{mySQL, version} }

// MariaDB is an engine for [NewInstance], in a version such as "11.4" or "11.4.4".
func MariaDB(version string) Engine { return Engine{mariaDB, version} }

// dialect is what differs between engines.
type dialect struct {
	// name is AWS's, and constructor this package's.
	name, constructor string
	aurora, postgres  bool
	versions          *regexp.Regexp
	examples          string
	maxPassword       int
	logs              []string
	tls               tlsParameter
}

var (
	postgresVersions = regexp.MustCompile(`^[1-9]\d(\.\d{1,2}(-rds\.\d{8})?)?$`)
	mysqlVersions    = regexp.MustCompile(`^[1-9]\d?\.\d{1,2}(\.\d{1,3}(-rds\.\d{8})?)?$`)
	mysqlLogs        = []string{"audit", "error", "general", "iam-db-auth-error", "slowquery"}

	auroraPostgreSQL = &dialect{
		name: "aurora-postgresql", constructor: "AuroraPostgreSQL", aurora: true, postgres: true,
		versions: postgresVersions, examples: `"16" or "16.4"`, maxPassword: 99,
		logs: []string{"iam-db-auth-error", "instance", "postgresql"},
		tls:  tlsParameter{"rds.force_ssl", "1", "0", "17"},
	}
	auroraMySQL = &dialect{
		name: "aurora-mysql", constructor: "AuroraMySQL", aurora: true,
		versions: regexp.MustCompile(`^[5-9]\.\d(\.mysql_aurora(\.\d{1,2}){3})?$`),
		examples: `"8.0", "8.0.mysql_aurora.3.08.0" or "3.08.0"`, maxPassword: 41,
		logs: append([]string{"instance"}, mysqlLogs...),
		tls:  tlsParameter{"require_secure_transport", "ON", "OFF", "8.4"},
	}
	postgreSQL = &dialect{
		name: "postgres", constructor: "PostgreSQL", postgres: true,
		versions: postgresVersions, examples: `"16" or "16.4"`, maxPassword: 128,
		logs: []string{"iam-db-auth-error", "postgresql", "upgrade"},
		tls:  tlsParameter{"rds.force_ssl", "1", "0", "15"},
	}
	mySQL = &dialect{
		name: "mysql", constructor: "MySQL",
		versions: mysqlVersions, examples: `"8.4" or "8.4.3"`, maxPassword: 41, logs: mysqlLogs,
		tls: tlsParameter{"require_secure_transport", "1", "0", ""},
	}
	mariaDB = &dialect{
		name: "mariadb", constructor: "MariaDB",
		versions: mysqlVersions, examples: `"11.4" or "11.4.4"`, maxPassword: 41, logs: mysqlLogs,
		tls: tlsParameter{"require_secure_transport", "1", "0", "11.8"},
	}
)

func (d *dialect) port() int {
	if d.postgres {
		return 5432
	}
	return 3306
}

// checked returns the engine with its version as AWS spells it. After a problem it still returns
// an engine, so that the other arguments can be checked.
func (e Engine) checked(p *check.Problems, k *kind) Engine {
	if e.dialect == nil {
		p.Addf("Engine", "is not set; give %s", k.engines)
		return k.fallback
	}
	if e.aurora != k.fallback.aurora {
		p.Addf("Engine", "rds.%s is not an engine of this component; give %s, or use %s", e.constructor, k.engines, k.other)
	}
	version := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(e.version)), "v")
	if e.dialect == auroraMySQL {
		version = auroraMySQLVersion(version)
	}
	if !e.versions.MatchString(version) {
		p.Addf("Engine", "%s is not a version of %s; give one such as %s", check.Quote(e.version), e.name, e.examples)
	}
	return Engine{e.dialect, version}
}

var auroraRelease = regexp.MustCompile(`^(?:(\d\.\d)\.mysql_aurora\.)?([23])(?:\.(\d{1,2})\.(\d{1,2}))?$`)

// auroraMySQLVersion spells out one of Aurora's own release numbers, such as 3 or 3.8.0.
func auroraMySQLVersion(version string) string {
	m := auroraRelease.FindStringSubmatch(version)
	if m == nil {
		return version
	}
	major := map[string]string{"2": "5.7", "3": "8.0"}[m[2]]
	switch {
	case m[1] != "" && m[1] != major:
		return ""
	case m[3] == "":
		return major
	}
	return fmt.Sprintf("%s.mysql_aurora.%s.%02s.%s", major, m[2], m[3], m[4])
}

// majorOf returns the part of a version whose change is a major upgrade.
func (d *dialect) majorOf(version string) string {
	length := 2
	if d.postgres {
		length = 1
	}
	parts := strings.Split(version, ".")
	return strings.Join(parts[:min(length, len(parts))], ".")
}

func (e Engine) major() string { return e.majorOf(e.version) }

func (e Engine) pinned() bool { return e.version != e.major() }

// family is the parameter group family.
func (e Engine) family() string { return e.name + e.major() }

// later reports whether version a comes after b. A major version comes before all of its minor ones.
func later(a, b string) bool { return slices.Compare(numbers(a), numbers(b)) > 0 }

func numbers(version string) []int {
	var list []int
	for digits := range strings.FieldsFuncSeq(version, func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.Atoi(digits)
		list = append(list, number)
	}
	return list
}
