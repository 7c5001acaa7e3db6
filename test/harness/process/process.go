// Package process runs child processes that cannot outlive their parent, even
// if it is killed.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// A Process is a running or finished child.
type Process struct {
	cmd  *exec.Cmd
	done chan struct{}
	err  error
}

// Start starts cmd in a process group of its own, so that a Ctrl-C reaches only
// the parent, which can then stop its children in order.
func Start(cmd *exec.Cmd) (*Process, error) {
	guard, err := startGuard(`kill -s KILL -- "-$$"`) // The group that the guard leads.
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.cmd.Process.Pid}
	if err := cmd.Start(); err != nil {
		guard.fire()
		return nil, fmt.Errorf("cannot start %s: %w", filepath.Base(cmd.Path), err)
	}
	p := &Process{cmd: cmd, done: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		guard.fire()
		close(p.done)
	}()
	return p, nil
}

// Done is closed when the process has exited.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the process to exit. It returns nil for exit status 0.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Kill sends SIGKILL and waits for the process to exit.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // It fails only if the process has exited.
	<-p.done
}

// Terminate sends SIGTERM and returns nil if the process then exits with status
// 0. If ctx ends first, the process is killed.
func (p *Process) Terminate(ctx context.Context) error {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // It fails only if the process has exited.
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		p.Kill()
		return fmt.Errorf("no exit after SIGTERM: %w", ctx.Err())
	}
}

// WaitUntil calls ready until it returns nil. It gives up when the process exits
// or ctx ends.
func (p *Process) WaitUntil(ctx context.Context, ready func(context.Context) error) error {
	for {
		err := ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.done:
			return fmt.Errorf("%s exited: %s", filepath.Base(p.cmd.Path), p.cmd.ProcessState)
		case <-ctx.Done():
			return fmt.Errorf("%s is not ready: %w", filepath.Base(p.cmd.Path), errors.Join(ctx.Err(), err))
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// TempDir makes a directory that is removed when remove is called, or else when
// this process ends. Keep hold of remove for as long as the directory is needed.
func TempDir(pattern string) (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", pattern)
	if err != nil {
		return "", nil, err
	}
	// The second attempt is for a child that was still writing when we died.
	guard, err := startGuard(`rm -rf "$1" || { sleep 1; rm -rf "$1"; }`, dir)
	if err != nil {
		return "", nil, errors.Join(err, os.Remove(dir))
	}
	return dir, guard.fire, nil
}

// A guard is a shell that runs a script once its input is closed. The kernel
// closes it however this process ends, on Linux and macOS alike.
type guard struct {
	cmd   *exec.Cmd
	input io.Closer
}

func startGuard(script string, args ...string) (*guard, error) {
	cmd := exec.CommandContext(context.Background(), "/bin/sh", append([]string{"-c", "read -r _; " + script, "guard"}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start a guard process: %w", err)
	}
	return &guard{cmd: cmd, input: input}, nil
}

// fire runs the script and waits for it. A guard may kill itself, so its exit
// status says nothing.
func (g *guard) fire() {
	_ = g.input.Close()
	_ = g.cmd.Wait()
}
