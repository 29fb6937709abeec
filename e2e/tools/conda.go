package tools

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	emulatorPackages = []string{"moto=5.1.22", "python=3.14", "werkzeug=3.1", "flask=3.1", "botocore=1.43"}
	linterPackages   = []string{"golangci-lint=2.12.2", "actionlint=1.7.12"}
	// providerVersions are the Terraform providers behind pulumi-aws v6 and v7, and pulumi-random v4.
	providerVersions = map[string]string{"aws": "5.100.0", AWSv7: "6.46.0", "random": "3.9.0"}
)

// Moto returns the path of moto_server, the AWS emulator.
func Moto() (string, error) {
	prefix, err := condaPrefix("moto", emulatorPackages...)
	return filepath.Join(prefix, "bin", "moto_server"), err
}

// Linter returns the path of golangci-lint or actionlint.
func Linter(name string) (string, error) {
	prefix, err := condaPrefix("linters", linterPackages...)
	return filepath.Join(prefix, "bin", name), err
}

// AWSv7 names the provider behind pulumi-aws v7, as "aws" does the one behind v6.
const AWSv7 = "aws@v7"

// Provider returns the path of the Terraform provider "aws", [AWSv7] or "random".
func Provider(which string) (string, error) {
	pkg, _, _ := strings.Cut(which, "@")
	name := "terraform-provider-" + pkg
	spec := name + "=" + providerVersions[which]
	dir, err := Cached(name, spec, func(dir string) error {
		prefix := filepath.Join(dir, "env")
		if err := condaCreate(prefix, spec); err != nil {
			return err
		}
		found, err := filepath.Glob(filepath.Join(prefix, "plugins", "*", "*", pkg, "*", "*", name+"*"))
		if err != nil {
			return err
		}
		if len(found) != 1 {
			return fmt.Errorf("want one provider binary under %s, found %q", prefix, found)
		}
		// The bridge takes the provider's name from a file name with no version.
		return os.Symlink(found[0], filepath.Join(dir, name))
	})
	return filepath.Join(dir, name), err
}

func condaPrefix(name string, specs ...string) (string, error) {
	dir, err := Cached(name, strings.Join(specs, " "), func(dir string) error {
		return condaCreate(filepath.Join(dir, "env"), specs...)
	})
	return filepath.Join(dir, "env"), err
}

func condaCreate(prefix string, specs ...string) error {
	for _, installer := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(installer); err == nil {
			args := []string{"create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
			return run("", path, append(args, specs...)...)
		}
	}
	return errors.New("it comes from conda-forge: install micromamba, mamba or conda and put it on PATH")
}
