package tenure

import (
	"context"
	"slices"
	"sync"

	"github.com/tenure/tenure/internal/jvm/vm"
)

// A loan travels in a context, to lend one Java thread to calls.
type loan struct {
	thread *vm.Thread
	lent   sync.Mutex // also locked for good once the lender has returned
	scoped bool       // the objects that the calls get end with the loan
	held   []*Object  // guarded by lent
}

func (l *loan) add(o *Object) {
	if len(l.held) == cap(l.held) {
		l.held = slices.DeleteFunc(l.held, func(o *Object) bool { return o.kept.Load() || o.released.Load() })
		l.held = slices.Grow(l.held, len(l.held))
	}
	l.held = append(l.held, o)
}

// context returns a context that carries the loan, and also ends at Close.
func (l *loan) context(parent context.Context, v *VM) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(context.WithValue(parent, v, l))
	stop := context.AfterFunc(v.closing, cancel)
	return ctx, func() { stop(); cancel() }
}

// Do keeps one Java thread for the calls that pass on work's context, so that they
// share its thread-locals, its locks and one budget. A call that is made while
// another has the thread gets a different one.
//
// The Objects that those calls return are released when work does, unless it calls
// their Keep. Work must not call [VM.Close], which waits for it.
func (v *VM) Do(ctx context.Context, work func(ctx context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	l := &loan{scoped: true}
	if outer, _ := ctx.Value(v).(*loan); outer != nil && outer.lent.TryLock() {
		defer outer.lent.Unlock()
		l.thread = outer.thread
		defer l.thread.Sublet(ctx)()
	} else {
		var err error
		if l.thread, err = v.machine.Lend(ctx); err != nil {
			return v.outcome(err)
		}
		defer l.thread.Return()
	}
	inner, end := l.context(ctx, v)
	defer func() {
		end()
		l.lent.Lock()
		for _, o := range l.held {
			releaseUnkept(o)
		}
	}()
	return work(inner)
}

// WithBudget returns a context whose calls may each allocate so many bytes, in place
// of [Config.Budget]. With 0 there is no limit.
func WithBudget(ctx context.Context, bytes uint64) context.Context { return vm.WithBudget(ctx, bytes) }
