package main

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/spectrum/spectrum/gpu"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"spectrum": main}) }

// scriptParams gives scripts two commands of their own, and the condition [opencl].
func scriptParams(t *testing.T) testscript.Params {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = t.TempDir()
	}
	return testscript.Params{
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand, "near": nearCommand},
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", cache)
			for _, name := range []string{"OCL_ICD_VENDORS", "LD_LIBRARY_PATH"} {
				if value, ok := os.LookupEnv(name); ok {
					env.Setenv(name, value)
				}
			}
			return nil
		},
		Condition: func(name string) (bool, error) {
			found, missing := gpu.Devices(name)
			if name == "opencl" && os.Getenv("CI") == "true" {
				return true, errors.Join(missing...)
			}
			return len(found) > 0, nil
		},
	}
}

func TestScripts(t *testing.T) {
	params := scriptParams(t)
	params.Dir = "testdata"
	testscript.Run(t, params)
}

// statusCommand is "status N COMMAND...": the command exits with status N and one line of message.
func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...))
	if !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("ended with %v, want status %s", exit, args[0])
	}
	if message := ts.ReadFile("stderr"); strings.Count(message, "\n") != 1 {
		ts.Fatalf("the message is not one line: %q", message)
	}
}

// nearCommand is "near PATH WANT TOLERANCE": the number at a path such as
// channels.0.rms, in the JSON last printed, is that near.
func nearCommand(ts *testscript.TestScript, _ bool, args []string) {
	value := json.RawMessage(ts.ReadFile("stdout"))
	for step := range strings.SplitSeq(args[0], ".") {
		if index, err := strconv.Atoi(step); err == nil {
			var list []json.RawMessage
			ts.Check(json.Unmarshal(value, &list))
			value = append(list, make([]json.RawMessage, index+1)...)[index]
		} else {
			var object map[string]json.RawMessage
			ts.Check(json.Unmarshal(value, &object))
			value = object[step]
		}
	}
	number := func(s string) float64 {
		v, err := strconv.ParseFloat(s, 64)
		ts.Check(err)
		return v
	}
	if math.Abs(number(string(value))-number(args[1])) > number(args[2]) {
		ts.Fatalf("%s is %s, want %s ± %s", args[0], value, args[1], args[2])
	}
}
