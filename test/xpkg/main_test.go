//go:build xpkg

// Package xpkg installs the provider as users do: as a package in real Crossplane, and
// standalone. Run it with `make test-package`.
package xpkg

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sys/unix"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	root     = "../.."
	isolated = "XPKG_TEST_ISOLATED"
	// patience is generous because it only ever delays a failure.
	patience = 3 * time.Minute
)

// TestMain runs the tests in a network that has nothing but loopback: Crossplane
// listens on every interface, and on a fixed port.
func TestMain(m *testing.M) {
	step := isolate
	if os.Getenv(isolated) != "" {
		step = raiseLoopback
	}
	if err := step(); err != nil {
		fmt.Fprintln(os.Stderr, "Cannot make a private network, which needs user namespaces:", err)
		os.Exit(1)
	}
	log.SetLogger(logr.Discard())
	os.Exit(m.Run())
}

// isolate runs this program again, and returns only if it cannot.
func isolate() error {
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		return err
	}
	return syscall.Exec(unshare, append([]string{"unshare", "--map-root-user", "--net"}, os.Args...), append(os.Environ(), isolated+"=1"))
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}
