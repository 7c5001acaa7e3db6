package crash

import (
	"reflect"
	"testing"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

// TestStoriesHoldUnderTheOtherReadingsOfAWS turns every switch of the simulator the
// unlikely way, and has it answer late and in awkward pages.
func TestStoriesHoldUnderTheOtherReadingsOfAWS(t *testing.T) {
	m := newMatrix(t)
	m.AWS.Configure(func(b *awssim.Behavior) {
		for _, service := range []any{&b.ACM, &b.EKS, &b.EC2} {
			for _, field := range reflect.ValueOf(service).Elem().Fields() {
				if field.Kind() == reflect.Bool {
					field.SetBool(true)
				}
			}
		}
		b.EC2.RefuseSameZoneSwap = false // No move is possible then.
		b.EC2.DeadVisibleFor, b.PageSize = -1, 5
	})
	for _, s := range stories() {
		m.add(s, point{})
	}
	m.stage()
	m.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Mutates: true}, Effect: awssim.StaleReads(2)})
	m.AWS.Inject(awssim.Fault{Effect: awssim.EmptyPages()})
	m.StartProvider()
	m.Eventually(func() error {
		m.Step(2 * time.Second)
		return m.done(m.Managed())
	})

	for _, c := range m.cells {
		for operation, count := range m.AWS.Counts(awssim.Filter{Region: c.Name, Mutates: true, Applied: true}) {
			if count > 1 {
				t.Errorf("%s: AWS applied %s %d times", c.title, operation, count)
			}
		}
	}
}
