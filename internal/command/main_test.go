package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ascfast/ascfast"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ascfast": Main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status, "json": jsonField},
		Setup: func(env *testscript.Env) error {
			// A program under the race detector would otherwise idle for a second as it exits.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(condition string) (bool, error) {
			if condition != "openblas" {
				return false, fmt.Errorf("unknown condition %q", condition)
			}
			_, err := ascfast.Describe(ascfast.Runtime{Backend: ascfast.OpenBLAS})
			return err == nil, nil
		},
	})
}

// status runs `status CODE PROGRAM ARG...`, which must fail with that code and say why in one line.
func status(ts *testscript.TestScript, _ bool, args []string) {
	exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...))
	if !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("the exit is %v, want status %s", exit, args[0])
	}
	if message := ts.ReadFile("stderr"); !strings.HasPrefix(message, "ascfast: ") || strings.Count(message, "\n") != 1 {
		ts.Fatalf("the message is not one line: %q", message)
	}
}

// jsonField runs `json FILE PATH [VALUE]`: the dotted path exists, with that value in compact JSON.
func jsonField(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for key := range strings.SplitSeq(args[1], ".") {
		if list, ok := value.([]any); ok {
			i, err := strconv.Atoi(key)
			ts.Check(err)
			value = list[i]
		} else {
			value = value.(map[string]any)[key]
		}
	}
	text, err := json.Marshal(value)
	ts.Check(err)
	if matches := value != nil && (len(args) == 2 || string(text) == args[2]); matches == negated {
		ts.Fatalf("%s is %s", args[1], text)
	}
}
