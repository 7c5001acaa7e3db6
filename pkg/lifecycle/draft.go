package lifecycle

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// A draft is a new object's first status, after a create that AWS has accepted. It is left to the
// next pass to save, which follows in a second and has AWS's answer too. Losing it is as a kill
// just after the create: the annotations have the name, and the mirror has the intent.
type draft struct {
	status *v1alpha1.ManagedStatus
	// mirror is status.memory as it is stored. Any save of status changes that.
	mirror string
}

// drafts are by UID. The zero value is ready to use.
type drafts struct{ objects sync.Map }

// mayDraft reports whether a pass over an object with a stored status has nothing to tell but a create.
func mayDraft(stored *v1alpha1.ManagedStatus, ended outcome.Outcome, report outcome.Report) bool {
	return len(stored.Conditions) == 0 && ended.Created && ended.Ending == outcome.Completed && len(ended.Holds) == 0 && len(report.Events) == 0
}

func (d *drafts) keep(uid types.UID, kept draft) { d.objects.Store(uid, kept) }

func (d *drafts) drop(uid types.UID) { d.objects.Delete(uid) }

// resume gives an object the status of its draft, unless a status has been saved since.
// It returns the stored mirror then, and otherwise "".
func (d *drafts) resume(mg v1alpha1.Managed) (mirror string) {
	value, _ := d.objects.Load(mg.GetUID())
	kept, ok := value.(draft)
	if !ok {
		return ""
	}
	if status := mg.GetManagedStatus(); status.Memory == kept.mirror {
		*status = *kept.status
		return kept.mirror
	}
	d.drop(mg.GetUID())
	return ""
}
