package driftless_test

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// publicPackages returns the documentation of each package that users import, with its examples.
func publicPackages(t *testing.T) (packages []*doc.Package) {
	t.Helper()
	paths, err := filepath.Glob("*/*.go")
	require.NoError(t, err)
	set, files := token.NewFileSet(), map[string][]*ast.File{}
	for _, path := range paths {
		file, err := parser.ParseFile(set, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		require.NoError(t, err)
		files[filepath.Dir(path)] = append(files[filepath.Dir(path)], file)
	}
	for dir := range files {
		pkg, err := doc.NewFromFiles(set, files[dir], "github.com/driftless-go/driftless/"+dir)
		require.NoError(t, err)
		packages = append(packages, pkg)
	}
	require.NotEmpty(t, packages)
	return packages
}

func TestTheRootPackageListsEveryOther(t *testing.T) {
	text, err := os.ReadFile("doc.go")
	require.NoError(t, err)
	for _, pkg := range publicPackages(t) {
		assert.True(t, strings.Contains(string(text), "["+pkg.ImportPath+"]"), "doc.go does not list %s", pkg.Name)
	}
}

func TestEveryConstructorHasAnExampleThatRuns(t *testing.T) {
	checked := 0
	for _, pkg := range publicPackages(t) {
		funcs := pkg.Funcs
		for _, typ := range pkg.Types {
			funcs = append(funcs, typ.Funcs...)
		}
		for _, f := range funcs {
			if strings.HasPrefix(f.Name, "New") {
				checked++
				found := slices.ContainsFunc(f.Examples, func(e *doc.Example) bool { return e.Suffix == "" && e.Output != "" })
				assert.True(t, found, "package %s needs an Example%s with an Output comment", pkg.Name, f.Name)
			}
		}
	}
	assert.NotZero(t, checked)
}
