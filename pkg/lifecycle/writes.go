package lifecycle

import (
	"context"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

// A write is an action that may change any part of memory.
type write[M any] = Action[identity.Memory[M]]

// kindWrites turns a kind's actions into writes that can change only the kind's part of memory.
func kindWrites[M any](actions []Action[M]) []write[M] {
	var writes []write[M]
	for _, a := range actions {
		w := write[M]{
			Operation: a.Operation, Purpose: a.Purpose, Request: a.Request, Summary: a.Summary, Adds: a.Adds, Deletes: a.Deletes, Local: a.Local,
			Destructive: a.Destructive,
			Send:        func(ctx context.Context, m *identity.Memory[M]) error { return a.Send(ctx, &m.Kind) },
		}
		if a.RecordIntent != nil {
			w.RecordIntent = func(m *identity.Memory[M]) { a.RecordIntent(&m.Kind) }
		}
		writes = append(writes, w)
	}
	return writes
}

// creationWrite returns the write that creates the resource. It records the intent before the call and
// the name after it, so that the resource can be found again if the answer is lost.
func (e *evaluation[T, M]) creationWrite(plan Plan[M], before identity.Record, account string) write[M] {
	c := plan.Creation
	return write[M]{
		Operation: c.Operation, Request: c.Request, Summary: c.Summary, Check: c.Check, Adds: true,
		RecordIntent: func(m *identity.Memory[M]) {
			m.PendingCreate = &identity.PendingCreate{At: e.Now, Request: c.Request, Target: c.Target}
			m.Credentials = e.AWS.ID
			m.Record = m.BoundTo(account, e.AWS.Region)
		},
		Send: func(ctx context.Context, m *identity.Memory[M]) error {
			name, err := c.Send(ctx, idempotencyToken(before, c.Request), tags.Merge(e.userTags(), e.ownTag()))
			switch {
			case err == nil && name == "":
				return Incomplete(c.Operation)
			case err == nil:
				m.Record = m.Created(name, e.Now)
				if plan.Created != nil {
					plan.Created(&m.Kind)
				}
			case !awsclient.Ambiguous(err):
				m.Record = before
			}
			return err
		},
	}
}

// idempotencyToken includes the name of the previous resource, so that creating a resource again after
// it was deleted gets a new token.
func idempotencyToken(r identity.Record, request string) string {
	return digest.Of(r.UID, r.Name, request)
}
