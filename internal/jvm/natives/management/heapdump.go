package management

import (
	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/linux/posix"
	"github.com/tenure/tenure/internal/jvm/vm"
)

var heapDumpSets = []native.Set{
	native.Class("com/sun/management/internal/HotSpotDiagnostic", native.Proc3("dumpHeap0(Ljava/lang/String;Z)V", dumpHeap)),
}

func dumpHeap(t *native.Thread, _, file native.Handle, live bool) error {
	path, err := posix.Encode(t, file)
	if err != nil {
		return err
	}
	dumper := t.VM().Hooks().Dumper
	if dumper == nil {
		return vm.Throwf("java/lang/UnsupportedOperationException", "this virtual machine writes no heap dumps")
	}
	if err = dumper.Dump(t, path, live); err == nil || err == vm.ErrHalted {
		return err
	}
	return posix.IOException(err)
}
