package engine

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// testedSDK is the version of the Pulumi SDK that the scenarios run on.
const testedSDK = "v3.277.0"

// missingFields lists the fields below that this SDK lacks, or has with another type.
var missingFields []string

// Every unexported field of the SDK that this package uses.
var (
	monitorField     = contextField[pulumirpc.ResourceMonitorClient]("monitor")
	stackField       = contextField[pulumi.Resource]("stack")
	pendingField     = contextField[int]("rpcs")
	pendingLockField = contextField[sync.Mutex]("rpcsLock")
	pendingDoneField = contextField[*sync.Cond]("rpcsDone")
	errorField       = contextField[error]("rpcError")
	outputsField     = contextField[interface{ Wait() }]("join")
	finishedField    = contextField[map[pulumi.URN]bool]("registeredOutputs")
	finishedLock     = contextField[sync.Mutex]("registeredOutputsLock")
	callbacksLock    = contextField[sync.Mutex]("callbacksLock")
	callbacksField   = newField[pulumi.Context, map[string]callback]("state", "callbacks", "functions")
	callbacksMapLock = newField[pulumi.Context, sync.RWMutex]("state", "callbacks", "functionsLock")

	aliasesField         = newField[pulumi.ResourceState, []pulumi.URNOutput]("aliases")
	childrenField        = newField[pulumi.ResourceState, map[pulumi.Resource]struct{}]("children")
	childrenLockField    = newField[pulumi.ResourceState, sync.RWMutex]("m")
	protectField         = newField[pulumi.ResourceState, *bool]("protect")
	transformationsField = newField[pulumi.ResourceState, []pulumi.ResourceTransformation]("transformations")
)

// field is an unexported field of the struct S.
type field[S, T any] struct {
	index []int
	// byMethods says that T is an interface which a pointer to the field implements.
	byMethods bool
}

func contextField[T any](name string) field[pulumi.Context, T] {
	return newField[pulumi.Context, T]("state", name)
}

// newField finds a field by its path, through pointers. It notes one that is missing for [checkSDK].
func newField[S, T any](path ...string) (f field[S, T]) {
	have, want := reflect.TypeFor[S](), reflect.TypeFor[T]()
	for _, name := range path {
		if have.Kind() == reflect.Pointer {
			have = have.Elem()
		}
		var found reflect.StructField
		if have.Kind() == reflect.Struct {
			found, _ = have.FieldByName(name)
		}
		if have, f.index = found.Type, append(f.index, found.Index...); have == nil {
			break
		}
	}
	switch {
	case have != nil && want.Kind() == reflect.Interface && reflect.PointerTo(have).Implements(want):
		f.byMethods = true
	case have == nil || !have.AssignableTo(want) || !want.AssignableTo(have):
		missingFields = append(missingFields, reflect.TypeFor[S]().Name()+"."+strings.Join(path, "."))
	}
	return f
}

// of returns a pointer to the field. Call it only once [checkSDK] has passed.
func (f field[S, T]) of(holder *S) *T {
	value := reflect.ValueOf(holder).Elem().FieldByIndex(f.index)
	if f.byMethods {
		return new(reflect.NewAt(value.Type(), value.Addr().UnsafePointer()).Interface().(T))
	}
	return (*T)(value.Addr().UnsafePointer())
}

// reachable reports whether no pointer on the way to the field is nil.
func (f field[S, T]) reachable(holder *S) bool {
	_, err := reflect.ValueOf(holder).Elem().FieldByIndexErr(f.index)
	return err == nil
}

func checkSDK() error {
	if len(missingFields) == 0 {
		return nil
	}
	return fmt.Errorf("this version of Driftless does not support the program's Pulumi SDK, which has changed %s; "+
		"upgrade Driftless, or run `go get github.com/pulumi/pulumi/sdk/v3@%s`", strings.Join(missingFields, ", "), testedSDK)
}
