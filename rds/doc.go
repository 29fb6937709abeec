// Package rds makes Aurora clusters and single database instances that are never replaced by surprise,
// and proxies in front of them.
//
// By default a database is encrypted, private, backed up and protected, its security group is
// closed, and its generated password is in Secrets Manager. An edit that would replace it stops in
// preview and names the argument. Zones follow from the subnets, and a minor version that AWS
// installs by itself is kept.
//
// A database's identifier is the component's name, cleaned, and 12 random characters. It and the name
// of the final snapshot survive renames, and are never used twice. Names and passwords come from
// pulumi-random: pass its provider with pulumi.Providers, or the component makes its own if default
// providers are disabled.
package rds
