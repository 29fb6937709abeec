package stacktest

import (
	"cmp"
	"strings"
	"testing"

	"github.com/driftless-go/driftless/stacktest/internal/mock"
)

// ConfigFile takes the stack's configuration from a Pulumi.<stack>.yaml, over the defaults in its
// project's Pulumi.yaml. Unless [Named] or [Load] has set them, it takes the names of the project and
// the stack from there too, so give it to the first run. It fails the test if a file cannot be read.
//
// An encrypted value becomes a secret stand-in such as "encrypted-1f2e3d4c5b6a7988", which needs no key.
// A later [Config] or [SecretConfig] overrides a value. Use one where the program needs a value of a
// certain form, or one from an ESC environment, which is not opened.
func ConfigFile(t testing.TB, path string) Option {
	t.Helper()
	f, err := mock.ReadConfigFile(path)
	if err != nil {
		t.Fatalf("stacktest: %v", err)
		return nil
	}
	if f.ImportsEnvironments {
		t.Logf("stacktest: %s imports ESC environments, which are not opened; give their values with stacktest.Config", path)
	}
	return func(s *settings) {
		if s.Names == mock.Defaults.Names {
			s.Project, s.Stack = cmp.Or(f.Project, s.Project), f.Stack
		}
		for key, value := range f.Values {
			if own, ok := strings.CutPrefix(key, cmp.Or(f.Project, s.Project)+":"); ok {
				delete(s.Config, own)
				key = s.Project + ":" + own
			}
			s.Config[key] = value
		}
	}
}
