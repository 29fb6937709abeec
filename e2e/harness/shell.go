package harness

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/driftless-go/driftless/e2e/internal/loopback"
)

// Shell runs a Pulumi command as a user types it in the project folder dir, and returns what it
// printed. The login, the stack and its configuration are those that earlier commands left, and only
// the AWS account is the scenario's. binary is the built program, for a command that runs it.
//
// It stands in for the user too: it gives a passphrase, and answers yes. It runs no Check.
func (s *Scenario) Shell(dir, binary string, args ...string) (string, error) {
	s.t.Helper()
	args = slices.Concat([]string{"--non-interactive", "--color=never"}, args)
	has := func(commands ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(commands, arg) })
	}
	if has("up", "refresh", "destroy", "rm") {
		args = append(args, "--yes")
	}
	if has("up", "refresh", "destroy", "preview") {
		language := &languageHost{program: program{binary: binary}, group: s.group}
		host, err := loopback.GRPC(func(server *grpc.Server) { rpc.RegisterLanguageRuntimeServer(server, language) })
		s.must(err)
		defer host.Close()
		args = append(args, "--client="+host.Address(), "--suppress-progress")
	}
	var attachments []string
	for _, plugin := range s.plugins {
		attachments = append(attachments, plugin.Attachment())
		defer plugin.Idle()
	}
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	cmd := s.group.Command(ctx, slices.Concat(running.env, []string{
		"PULUMI_HOME=" + filepath.Join(s.dir, "home"),
		"PULUMI_CONFIG_PASSPHRASE=e2e",
		"PULUMI_DEBUG_PROVIDERS=" + strings.Join(attachments, ","),
	}), running.cli, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}
