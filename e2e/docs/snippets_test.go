// Package docs_test compiles the Go in the manual, follows its links, and runs the README and the recipes.
package docs_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/driftless-go/driftless/e2e/internal/markdown"
)

// preamble is what a snippet may use without declaring it.
const preamble = `package snippet

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	awsecs "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	awslb "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/lb"
	awsrds "github.com/pulumi/pulumi-aws/sdk/v6/go/aws/rds"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/driftless-go/driftless/e2e/harness"
	"github.com/driftless-go/driftless/e2e/proxy"
	"github.com/driftless-go/driftless/ecs"
	"github.com/driftless-go/driftless/guard"
	"github.com/driftless-go/driftless/loadbalancer"
	"github.com/driftless-go/driftless/naming"
	"github.com/driftless-go/driftless/networkacl"
	"github.com/driftless-go/driftless/rds"
	"github.com/driftless-go/driftless/routetable"
	"github.com/driftless-go/driftless/securitygroup"
	"github.com/driftless-go/driftless/stacktest"
	"github.com/driftless-go/driftless/traffic"
)
`

// variables is a file of its own, so that a snippet's declarations and these meet in one package.
const variables = preamble + `
var (
	ctx                    *pulumi.Context
	t                      *testing.T
	err                    error
	vpc                    *ec2.Vpc
	a, b                   *ec2.Subnet
	nat                    *ec2.NatGateway
	listener               *awslb.Listener
	web, lb, bastion       *securitygroup.Group
	db                     *rds.Cluster
	api                    *ecs.Service
	cluster                *ecs.Cluster
	program, before, after pulumi.RunFunc
)
`

// pages returns the text of every Markdown file in the project, by path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range []string{"../../*.md", "../../docs/*.md", "../../examples/*/*.md"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			texts[path] = string(text)
		}
	}
	return texts
}

// source makes a file of a snippet, which holds either declarations or statements.
func source(code, position string) string {
	code = "\n//line " + position + "\n" + code
	if _, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+code, 0); err == nil && !strings.Contains(code, "\nvar ") {
		return preamble + code
	}
	return preamble + "func _() error {" + code + "return nil\n}\n"
}

// usesVPC matches a snippet in which the name vpc is the package. In others it is a raw VPC.
var usesVPC = regexp.MustCompile(`vpc\.(New\(|VPC\b)`)

// part returns the files of a package that holds a snippet, which is a part of a program.
func part(code, position string) (snippet, declared string) {
	snippet, declared = source(code, position), variables
	if usesVPC.MatchString(code) {
		snippet = strings.Replace(snippet, "import (", `import ("github.com/driftless-go/driftless/vpc"`, 1)
		declared = strings.Replace(declared, "\tvpc ", "\t_ ", 1)
	}
	if strings.Contains(code, "func program(") {
		declared = strings.Replace(declared, "\tprogram,", "\t_,", 1)
	}
	return snippet, declared
}

var packageClause = regexp.MustCompile(`(?m)^package `)

// The whole files of a page are compiled together, with nothing added and no error excused.
func TestSnippetsCompile(t *testing.T) {
	dir, err := filepath.Abs("snippets")
	require.NoError(t, err)
	files, fileCounts, isWhole := map[string][]byte{}, map[string]int{}, map[string]bool{}
	add := func(pkg, text string) {
		fileCounts[pkg]++
		files[filepath.Join(pkg, fmt.Sprintf("f%d.go", fileCounts[pkg]))] = []byte(text)
	}
	for path, text := range pages(t) {
		whole := filepath.Join(dir, fmt.Sprint("whole", len(files)))
		isWhole[whole] = true
		blocks, _ := markdown.Blocks(text)
		for _, block := range blocks {
			position := fmt.Sprintf("%s:%d", filepath.Base(path), block.Line)
			switch {
			case block.Language != "go":
			case packageClause.MatchString(block.Code):
				add(whole, "//line "+position+"\n"+block.Code)
			default:
				pkg := filepath.Join(dir, fmt.Sprint("part", len(files)))
				snippet, declared := part(block.Code, position)
				add(pkg, snippet)
				add(pkg, declared)
			}
		}
	}
	config := &packages.Config{Mode: packages.NeedFiles | packages.NeedTypes | packages.NeedSyntax | packages.NeedImports, Overlay: files}
	loaded, err := packages.Load(config, slices.Collect(maps.Keys(fileCounts))...)
	require.NoError(t, err)
	require.Len(t, loaded, len(fileCounts))
	for _, pkg := range loaded {
		require.NotEmpty(t, pkg.Syntax, "%v", pkg.Errors)
		require.Len(t, pkg.Syntax, fileCounts[pkg.Dir], "%v", pkg.Errors)
		for _, e := range pkg.Errors {
			assert.NotEqual(t, packages.ParseError, e.Kind, e.Error())
		}
		for _, e := range pkg.TypeErrors {
			if isWhole[pkg.Dir] || !unused(e) {
				t.Error(e)
			}
		}
	}
}

// unused reports the errors that come of a snippet being a part of a program.
func unused(e types.Error) bool { return e.Soft && strings.Contains(e.Msg, "not used") }

var (
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	dropped = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	all := pages(t)
	for path, text := range all {
		_, prose := markdown.Blocks(text)
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if info, err := os.Stat(target); assert.NoError(t, err, path) && info.IsDir() {
				target = filepath.Join(target, "README.md") // A folder is shown with its README.
			}
			var anchors []string
			for _, title := range heading.FindAllStringSubmatch(all[target], -1) {
				anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
			}
			if match[2] != "" {
				assert.Contains(t, anchors, match[2], "%s links to %s", path, target)
			}
		}
	}
}
