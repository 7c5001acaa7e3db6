package process_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness/process"
)

const parentVariable = "PROCESS_TEST_PARENT"

func TestNothingOutlivesAKilledParent(t *testing.T) {
	if os.Getenv(parentVariable) != "" {
		actAsParent(t)
		return
	}

	// The parent and its child both hold this pipe until they have gone.
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env, parent.Stdout = append(os.Environ(), parentVariable+"=1"), input
	if err := errors.Join(parent.Start(), input.Close(), output.SetDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	dir := strings.TrimSpace(line)
	if _, statErr := os.Stat(dir); err != nil || statErr != nil {
		t.Fatal(errors.Join(err, statErr))
	}

	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // It reports the kill.
	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("the child still runs: %v", err)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s is still there", dir)
		}
	}
}

// actAsParent prints its directory once its child runs, and waits to be killed.
func actAsParent(t *testing.T) {
	dir, remove, err := process.TempDir("process-test-")
	if err != nil {
		t.Fatal(err)
	}
	defer remove()
	cmd := exec.CommandContext(t.Context(), "sleep", "120")
	cmd.Stdout = os.Stdout
	child, err := process.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	fmt.Println(dir)
	t.Fatal("the child ended first:", child.Wait())
}
