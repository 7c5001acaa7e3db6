package lifecycle

import (
	"context"
	"fmt"
	"math"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
)

// The reasons of the events that tell what a reconcile has done. Package outcome has the rest.
const (
	eventAdopted  event.Reason = "AdoptedExternalResource"
	eventCreated  event.Reason = "CreatedExternalResource"
	eventUpdated  event.Reason = "UpdatedExternalResource"
	eventReplaced event.Reason = "ReplacedExternalResource"
	eventDeleted  event.Reason = "DeletedExternalResource"
)

func adoptedEvent(at identity.Location) event.Event {
	message := "Adopted " + at.Name + ", which exists already"
	if at.Left != "" {
		message += ". " + at.Left + " is no longer managed, and is left as it is"
	}
	return event.Normal(eventAdopted, message)
}

// recentEvents is how many events the recorder remembers, so that it can count a repeat and need not
// create another event.
const recentEvents = 256

// newRecorder returns a recorder of core events, because the role that Crossplane gives a provider
// does not cover events.k8s.io. The manager's own recorder would merge an object's events after 10 and
// drop them after 25, but the provider emits an event only when something has changed.
func newRecorder(ctx context.Context, mgr manager.Manager, name string) (event.Recorder, error) {
	core, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("cannot create a client for events: %w", err)
	}
	broadcaster := record.NewBroadcaster(record.WithContext(ctx), record.WithCorrelatorOptions(record.CorrelatorOptions{
		LRUCacheSize: recentEvents, MaxEvents: math.MaxInt32, BurstSize: math.MaxInt32,
	}))
	broadcaster.StartRecordingToSink(&corev1client.EventSinkImpl{Interface: core.Events(metav1.NamespaceAll)})
	return event.NewAPIRecorder(broadcaster.NewRecorder(mgr.GetScheme(), corev1.EventSource{Component: name})), nil
}
