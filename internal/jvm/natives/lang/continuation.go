package lang

import (
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var continuationSupport = native.Class("jdk/internal/vm/ContinuationSupport", native.Constant("isSupported0()Z", vm.Bool(true)))

var continuation = native.Class("jdk/internal/vm/Continuation",
	native.Proc3("enterSpecial(Ljdk/internal/vm/Continuation;ZZ)V", (*native.Thread).RunContinuation),
	native.Func0("doYield()I", (*native.Thread).Yield),
	native.Func1("isPinned0(Ljdk/internal/vm/ContinuationScope;)I", func(t *native.Thread, scope native.Handle) (int32, error) {
		return t.Pinned(scope), nil
	}),
	native.Proc0("pin()V", func(t *native.Thread) error { t.Pin(); return nil }),
	native.Proc0("unpin()V", (*native.Thread).Unpin),
)

// All but the first feed JVMTI or the flight recorder.
var virtualThread = native.Class("java/lang/VirtualThread",
	native.Func0("takeVirtualThreadListToUnblock()Ljava/lang/VirtualThread;", (*native.Thread).TakeUnblocked),
	native.Nothing("notifyJvmtiStart()V"),
	native.Nothing("notifyJvmtiEnd()V"),
	native.Nothing("notifyJvmtiMount(Z)V"),
	native.Nothing("notifyJvmtiUnmount(Z)V"),
	native.Nothing("notifyJvmtiHideFrames(Z)V"),
	native.Nothing("notifyJvmtiDisableSuspend(Z)V"),
	native.Nothing("postPinnedEvent(Ljava/lang/String;)V"),
)
