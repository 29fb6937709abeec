package behaviour

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/driftless-go/driftless/stacktest/internal/property"
	"github.com/driftless-go/driftless/stacktest/internal/schema"
	"github.com/driftless-go/driftless/stacktest/internal/state"
)

// A safeguard is an input that protects data, or says how long it is kept.
type safeguard struct {
	// path says where the input is, for a message.
	path string
	// isWeakened compares the old inputs with the new.
	isWeakened func(before, after resource.PropertyMap) bool
	// consequence completes "this ...".
	consequence string
}

// rated guards one value. strength gets nil if it is absent, and a lower strength is a loss.
func rated(path string, strength func(value any) float64, consequence string) safeguard {
	return safeguard{path, func(before, after resource.PropertyMap) bool {
		return strength(property.Get(after, path)) < strength(property.Get(before, path))
	}, consequence}
}

// protection is safe while the flag is true.
func protection(path, consequence string) safeguard { return safeWhile(path, true, false, consequence) }

// danger is safe while the flag is false.
func danger(path, consequence string) safeguard { return safeWhile(path, false, false, consequence) }

func safeWhile(path string, safe, absent any, consequence string) safeguard {
	return rated(path, func(value any) float64 {
		if value == safe || value == nil && absent == safe {
			return 1
		}
		return 0
	}, consequence)
}

// forever is the retention of what never expires.
var forever = math.Inf(1)

// retention is a period, which is absent if left out. If that is forever, so is 0.
func retention(path string, absent float64, what string) safeguard {
	return rated(path, func(value any) float64 {
		if period, isSet := value.(float64); isSet && (period > 0 || period == 0 && absent != forever) {
			return period
		} else if isSet {
			return forever
		}
		return absent
	}, shortens+what)
}

const (
	shortens        = "shortens the retention of "
	disablesKey     = "disables the key, so that nothing can be decrypted with it"
	liftsProtection = "lifts the protection against deletion"
	skipsSnapshot   = "lets a delete skip the final snapshot"
	deletesContents = "lets a delete remove all that it holds"
	endsVersioning  = "stops keeping old versions"
)

// commonSafeguards hold for each type that holds data and has the input.
var commonSafeguards = []safeguard{
	protection("deletionProtection", liftsProtection),
	protection("deletionProtectionEnabled", liftsProtection),
	protection("disableApiTermination", liftsProtection),
	protection("terminationProtection", liftsProtection),
	danger("skipFinalSnapshot", skipsSnapshot),
	danger("skipFinalBackup", skipsSnapshot),
	danger("forceDestroy", deletesContents),
	danger("forceDelete", deletesContents),
	safeWhile("deleteAutomatedBackups", false, true, "lets a delete remove the automated backups"),
	retention("snapshotRetentionLimit", 0, "the snapshots"),
	retention("automaticBackupRetentionDays", 0, "the backups"),
}

var (
	clusterBackups = []safeguard{retention("backupRetentionPeriod", 1, "the backups")}
	keyDeletion    = retention("deletionWindowInDays", 30, "a deleted key")
	otherKeys      = []safeguard{keyDeletion, safeWhile("enabled", true, true, disablesKey)}
	versioning     = []safeguard{safeWhile("versioningConfiguration.status", "Enabled", nil, endsVersioning)}
	lifecycle      = []safeguard{
		objectExpiry("rules", "expiration", "the objects"),
		objectExpiry("rules", "noncurrentVersionExpiration", "old versions"),
	}
)

// safeguards holds those of single types, by the same key as holders. The delete of a type that is no
// holder is judged as the removal of its inputs.
var safeguards = map[string][]safeguard{
	"backup/plan":                            {{"rules[*].lifecycle.deleteAfter", shortensBackups, shortens + "the backups"}},
	"cloudtrail/eventDataStore":              {retention("retentionPeriod", 2555, "the events"), safeWhile("terminationProtectionEnabled", true, true, liftsProtection)},
	"cloudwatch/eventArchive":                {retention("retentionDays", forever, "the events")},
	"cloudwatch/logGroup":                    {retention("retentionInDays", forever, "the logs"), protection("skipDestroy", deletesContents)},
	"cognito/userPool":                       {safeWhile("deletionProtection", "ACTIVE", nil, liftsProtection)},
	"docdb/cluster":                          clusterBackups,
	"ebs/volume":                             {protection("finalSnapshot", skipsSnapshot)},
	"ec2/instance":                           {protection("disableApiTermination", liftsProtection)},
	"ecr/lifecyclePolicy":                    {{"policy", expiresMoreImages, shortens + "the images"}},
	"efs/backupPolicy":                       {safeWhile("backupPolicy.status", "ENABLED", nil, "stops the backups")},
	"eks/cluster":                            {protection("deletionProtection", liftsProtection)},
	"kinesis/stream":                         {retention("retentionPeriod", 24, "the records")},
	"kinesis/videoStream":                    {retention("dataRetentionInHours", 0, "the recordings")},
	"kms/externalKey":                        otherKeys,
	"kms/key":                                {keyDeletion, safeWhile("isEnabled", true, true, disablesKey)},
	"kms/replicaExternalKey":                 otherKeys,
	"kms/replicaKey":                         otherKeys,
	"lb/loadBalancer":                        {protection("enableDeletionProtection", liftsProtection)},
	"neptune/cluster":                        clusterBackups,
	"networkfirewall/firewall":               {protection("deleteProtection", liftsProtection)},
	"rds/cluster":                            append([]safeguard{retention("backtrackWindow", 0, "changes to backtrack")}, clusterBackups...),
	"rds/instance":                           {retention("backupRetentionPeriod", 0, "the backups")},
	"redshift/cluster":                       {retention("automatedSnapshotRetentionPeriod", 1, "the snapshots")},
	"s3/bucketLifecycleConfigurationV2":      lifecycle,
	"s3/bucketVersioningV2":                  versioning,
	"s3control/bucketLifecycleConfiguration": lifecycle,
	"secretsmanager/secret":                  {retention("recoveryWindowInDays", 30, "a deleted secret")},
	"sqs/queue":                              {retention("messageRetentionSeconds", 345600, "the messages")},
	"timestreamwrite/table":                  {retention("retentionProperties.magneticStoreRetentionPeriodInDays", 73000, "the records")},
	"dynamodb/table": {
		protection("pointInTimeRecovery.enabled", "deletes the continuous backups"),
		retention("pointInTimeRecovery.recoveryPeriodInDays", 35, "the continuous backups"),
		{"ttl", expiresItems, shortens + "the table's items"},
		{"replicas", dropsReplica, "deletes a replica"},
	},
	"s3/bucket": {
		protection("versioning.enabled", endsVersioning),
		objectExpiry("lifecycleRules", "expiration", "the objects"),
		objectExpiry("lifecycleRules", "noncurrentVersionExpiration", "old versions"),
	},
	"s3/bucketV2": {
		protection("versionings[0].enabled", endsVersioning),
		objectExpiry("lifecycleRules", "expirations", "the objects"),
		objectExpiry("lifecycleRules", "noncurrentVersionExpirations", "old versions"),
	},
}

// expiringSettings holds the types that make another resource's data expire, with the input that names it.
var expiringSettings = map[string]resource.PropertyKey{
	"ecr/lifecyclePolicy":                    "repository",
	"s3/bucketLifecycleConfigurationV2":      "bucket",
	"s3control/bucketLifecycleConfiguration": "bucket",
}

// ExpiresDataOf returns the input that names the resource whose data the type makes expire, or "".
func ExpiresDataOf(typeToken string) resource.PropertyKey {
	return expiringSettings[shortName(schema.Canonical(typeToken))]
}

// shortName turns "aws:s3/bucket:Bucket" into "s3/bucket". It is "" for another provider's type.
func shortName(typeToken string) string {
	rest, isAWS := strings.CutPrefix(typeToken, "aws:")
	if name, _, _ := strings.Cut(rest, ":"); isAWS {
		return name
	}
	return ""
}

func (t Table) safeguards(typeToken string) []safeguard {
	own := safeguards[shortName(schema.Canonical(typeToken))]
	if t.Of(typeToken).Holds == "" {
		return own
	}
	return slices.Concat(own, commonSafeguards)
}

// volumeSizes says where a type has the size of a volume, which the provider would try to lower in place.
var volumeSizes = map[string]string{"ebs/volume": "size", "ec2/instance": "rootBlockDevice.volumeSize"}

// ShrinksVolume reports whether r asks for a smaller volume than old has, which AWS refuses.
func ShrinksVolume(old, r *state.Resource) bool {
	path := volumeSizes[shortName(old.Type)]
	if path == "" {
		return false
	}
	has, _ := property.Get(old.Inputs, path).(float64)
	wants, isSet := property.Get(r.Inputs, path).(float64)
	return isSet && wants < has
}

// GuardsData reports whether [Table.Weakens], [ShrinksVolume] or [Behaviour.Data] reads a top-level input of the type.
func (t Table) GuardsData(typeToken, key string) bool {
	return key == t.Of(typeToken).KeptBy || key == topLevel(volumeSizes[shortName(typeToken)]) ||
		slices.ContainsFunc(t.safeguards(typeToken), func(s safeguard) bool { return topLevel(s.path) == key })
}

// Weakens says how r, which keeps old's object, shortens a retention or lifts a protection, in words
// that complete "this ...". It returns "" if it does neither. r is nil for a delete.
func (t Table) Weakens(old, r *state.Resource) string {
	b := t.Of(old.Type)
	var found []string
	for _, s := range t.safeguards(old.Type) {
		before, after := old.Inputs, resource.PropertyMap{}
		if r != nil {
			after = r.Inputs
		}
		key := resource.PropertyKey(topLevel(s.path))
		if b.keepsLiveValue(string(key)) {
			if r != nil && after[key].IsNull() {
				continue
			}
			if before[key].IsNull() {
				before = old.Outputs
			}
		}
		if !after[key].ContainsUnknowns() && s.isWeakened(before, after) {
			if how := fmt.Sprintf("%s (%s)", s.consequence, s.path); !slices.Contains(found, how) {
				found = append(found, how)
			}
		}
	}
	if r != nil && b.Data(old) != "" && old.Protect && !r.Protect {
		found = append(found, "lifts pulumi.Protect from "+b.Holds)
	}
	if r != nil && b.Data(old) != "" && old.RetainOnDelete && !r.RetainOnDelete {
		found = append(found, "lifts pulumi.RetainOnDelete from "+b.Holds)
	}
	return strings.Join(found, ", and ")
}

// topLevel returns the input that a property path starts with.
func topLevel(path string) string { return path[:strings.IndexAny(path+".", ".[")] }
