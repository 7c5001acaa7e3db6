package lifecycle

import (
	"context"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/tags"
)

// A write is an action that may change any part of memory.
type write[M any] = Action[identity.Memory[M]]

// kindWrites confines a kind's actions to its own part of memory.
func kindWrites[M any](actions []Action[M]) []write[M] {
	var writes []write[M]
	for _, a := range actions {
		w := write[M]{
			Operation: a.Operation, Purpose: a.Purpose, Request: a.Request, Summary: a.Summary, Adds: a.Adds, Deletes: a.Deletes, Local: a.Local,
			Send: func(ctx context.Context, m *identity.Memory[M]) error { return a.Send(ctx, &m.Kind) },
		}
		if a.Announce != nil {
			w.Announce = func(m *identity.Memory[M]) { a.Announce(&m.Kind) }
		}
		writes = append(writes, w)
	}
	return writes
}

// creationWrite brackets a create with the records that find it again: the intent
// before, and the name after.
func (e evaluation[T, M]) creationWrite(plan Plan[M], before identity.Record, account string) write[M] {
	c := plan.Creation
	return write[M]{
		Operation: c.Operation, Request: c.Request, Summary: c.Summary, Adds: true,
		Announce: func(m *identity.Memory[M]) {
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

// idempotencyToken depends on the previous name, so that a replacement gets a new one.
func idempotencyToken(r identity.Record, request string) string {
	return digest.Of(r.UID, r.Name, request)
}
