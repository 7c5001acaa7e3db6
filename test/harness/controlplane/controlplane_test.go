package controlplane_test

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
)

func TestControlPlane(t *testing.T) {
	ctx := t.Context()
	plane, err := controlplane.Start(ctx)
	if err != nil {
		t.Fatal(err)
	}
	defer plane.Stop()

	admin := kubernetes.NewForConfigOrDie(plane.Config()).CoreV1().Namespaces()
	if _, err := admin.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "kept"}}, metav1.CreateOptions{}); err != nil {
		t.Fatal(err)
	}
	user, err := plane.User("nobody")
	if err != nil {
		t.Fatal(err)
	}
	if err := plane.RestartAPIServer(ctx); err != nil {
		t.Fatal(err)
	}

	if _, err := admin.Get(ctx, "kept", metav1.GetOptions{}); err != nil {
		t.Errorf("an object must outlive a restart: %v", err)
	}
	if _, err := kubernetes.NewForConfigOrDie(user).CoreV1().Namespaces().Get(ctx, "kept", metav1.GetOptions{}); !apierrors.IsForbidden(err) {
		t.Errorf("a user with no role: want Forbidden, got %v", err)
	}

	plane.Stop()
	if _, err := os.Stat(plane.Dir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the data must be gone after Stop: got %v", err)
	}
}
