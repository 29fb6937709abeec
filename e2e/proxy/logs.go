package proxy

import (
	"regexp"
	"slices"
	"strings"
)

func logGroupCorrections() []Correction {
	return []Correction{{
		Name:    "log-group-limits",
		AWS:     "A log group has a plain name of up to 512 characters, and one of the offered retention periods.",
		Source:  "CloudWatch Logs API Reference, CreateLogGroup and PutRetentionPolicy",
		Actions: []string{"CreateLogGroup", "PutRetentionPolicy"},
		Hook:    refusing("InvalidParameterException", badLogGroup),
	}, {
		Name:    "log-group-key",
		AWS:     "The key of a log group must exist, and its policy must let CloudWatch Logs use it.",
		Source:  "CloudWatch Logs User Guide, Encrypt log data using AWS Key Management Service",
		Actions: []string{"CreateLogGroup", "AssociateKmsKey"},
		Hook:    refusing("AccessDeniedException", badLogKey),
	}, {
		Name:    "log-group-key-edits",
		AWS:     "A log group that exists can be given a key or another key, and can lose it.",
		Source:  "CloudWatch Logs API Reference, AssociateKmsKey and DisassociateKmsKey",
		Actions: []string{"AssociateKmsKey", "DisassociateKmsKey", "DescribeLogGroups", "DeleteLogGroup"},
		Hook:    editedLogKeys{}.hook,
	}}
}

// editedLogKeys holds the key of each log group whose key has been edited, by name. Moto has no call for that.
type editedLogKeys map[string]string

func (keys editedLogKeys) hook(r *Request, next Handler) *Response {
	name := r.Param("logGroupName")
	switch r.Action {
	case "DeleteLogGroup":
		delete(keys, name)
	case "AssociateKmsKey", "DisassociateKmsKey":
		if next(r.Sibling("DescribeLogGroups", Params{"logGroupNamePrefix": name})).Text("logGroups.0.logGroupName") != name {
			return Fail(r, "ResourceNotFoundException", "The specified log group does not exist.")
		}
		keys[name] = r.Param("kmsKeyId")
		return Succeed(r)
	}
	response := next(r)
	for _, group := range objects(response.JSON["logGroups"]) {
		if key, edited := keys[lookup(group, "logGroupName")]; edited {
			group["kmsKeyId"] = key
		}
	}
	return response
}

var (
	logGroupName     = regexp.MustCompile(`^[\w./#-]{1,512}$`)
	retentionPeriods = []int{1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653}
)

func badLogGroup(r *Request, _ Handler) string {
	switch name := r.Param("logGroupName"); {
	case !logGroupName.MatchString(name) || strings.HasPrefix(name, "aws/"):
		return "CloudWatch Logs refuses the name " + name
	case r.Action == "PutRetentionPolicy" && !slices.Contains(retentionPeriods, jsonNumber(r.JSON, "retentionInDays")):
		return "Invalid retention value."
	}
	return ""
}

func badLogKey(r *Request, next Handler) string {
	key := r.Param("kmsKeyId")
	if key != "" && !strings.Contains(next(r.toService("kms", "GetKeyPolicy", Params{"KeyId": key, "PolicyName": "default"})).Text("Policy"), `"logs.`) {
		return "The specified KMS key does not exist or is not allowed to be used with the log group"
	}
	return ""
}
