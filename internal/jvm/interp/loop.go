package interp

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/tenure/tenure/internal/gc/barrier"
	"github.com/tenure/tenure/internal/gc/object"
	"github.com/tenure/tenure/internal/gc/world"
	"github.com/tenure/tenure/internal/jvm/class"
	"github.com/tenure/tenure/internal/jvm/ir"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/order"
)

const elements = object.ElementsOffset

// run executes instructions until one needs the slow path. Shared tails are
// reached by goto, since a Go call would spill the loop's registers.
//
// Package order says why volatile fields are loaded like any other.
func (in *interpreter) run(s *vm.Stack) (why reason) {
	var (
		pc, f, h = s.PC, frame{s.FP}, heap{in.heap}

		// Set just before a jump to a shared tail.
		obj, index uintptr
		entry      uintptr
		selector   uint32
		wanted     object.TypeID
		number     float64
	)
	goto dispatch
next:
	pc = (*ir.Instr)(unsafe.Add(unsafe.Pointer(pc), ir.InstrSize))
dispatch:
	switch ir.Op(order.Load16(unsafe.Pointer(pc))) { // before the constants that Quicken publishes
	case ir.Enter:
		why = entering
		goto leave
	case ir.Resolve:
		why = unresolved
		goto leave
	case ir.Rare, ir.EnterChecked, ir.ExitChecked, ir.CheckReleased:
		why = rare
		goto leave
	case ir.Exit:
		why = finished
		goto leave
	case ir.Resume:
		why = resuming
		goto leave
	case ir.Profile: // reached after a call that became one instruction
	case ir.Move:
		f.set(pc.A, f.long(pc.B))
	case ir.Const:
		f.set(pc.A, pc.Const())

	case ir.AddI:
		f.setInt(pc.A, f.int(pc.B)+f.int(pc.C))
	case ir.AddL:
		f.set(pc.A, f.long(pc.B)+f.long(pc.C))
	case ir.SubI:
		f.setInt(pc.A, f.int(pc.B)-f.int(pc.C))
	case ir.SubL:
		f.set(pc.A, f.long(pc.B)-f.long(pc.C))
	case ir.MulI:
		f.setInt(pc.A, f.int(pc.B)*f.int(pc.C))
	case ir.MulL:
		f.set(pc.A, f.long(pc.B)*f.long(pc.C))
	case ir.DivI:
		d := f.int(pc.C)
		if d == 0 {
			goto zero
		}
		f.setInt(pc.A, f.int(pc.B)/d)
	case ir.DivL:
		d := f.long(pc.C)
		if d == 0 {
			goto zero
		}
		f.set(pc.A, f.long(pc.B)/d)
	case ir.RemI:
		d := f.int(pc.C)
		if d == 0 {
			goto zero
		}
		f.setInt(pc.A, f.int(pc.B)%d)
	case ir.RemL:
		d := f.long(pc.C)
		if d == 0 {
			goto zero
		}
		f.set(pc.A, f.long(pc.B)%d)
	case ir.ShlI:
		f.setInt(pc.A, f.int(pc.B)<<(f.int(pc.C)&31))
	case ir.ShrI:
		f.setInt(pc.A, f.int(pc.B)>>(f.int(pc.C)&31))
	case ir.UshrI:
		f.setInt(pc.A, int32(uint32(f.int(pc.B))>>(f.int(pc.C)&31)))
	case ir.ShlL:
		f.set(pc.A, f.long(pc.B)<<(f.int(pc.C)&63))
	case ir.ShrL:
		f.set(pc.A, f.long(pc.B)>>(f.int(pc.C)&63))
	case ir.UshrL:
		f.set(pc.A, int64(uint64(f.long(pc.B))>>(f.int(pc.C)&63)))
	case ir.And:
		f.set(pc.A, f.long(pc.B)&f.long(pc.C))
	case ir.AndK:
		f.set(pc.A, f.long(pc.B)&pc.Const())
	case ir.Or:
		f.set(pc.A, f.long(pc.B)|f.long(pc.C))
	case ir.OrK:
		f.set(pc.A, f.long(pc.B)|pc.Const())
	case ir.Xor:
		f.set(pc.A, f.long(pc.B)^f.long(pc.C))
	case ir.XorK:
		f.set(pc.A, f.long(pc.B)^pc.Const())
	case ir.AddIK:
		f.setInt(pc.A, f.int(pc.B)+pc.X)
	case ir.AddLK:
		f.set(pc.A, f.long(pc.B)+pc.Const())
	case ir.MulIK:
		f.setInt(pc.A, f.int(pc.B)*pc.X)
	case ir.MulLK:
		f.set(pc.A, f.long(pc.B)*pc.Const())
	case ir.DivIK:
		f.setInt(pc.A, f.int(pc.B)/pc.X)
	case ir.DivLK:
		f.set(pc.A, f.long(pc.B)/pc.Const())
	case ir.RemIK:
		f.setInt(pc.A, f.int(pc.B)%pc.X)
	case ir.RemLK:
		f.set(pc.A, f.long(pc.B)%pc.Const())
	case ir.ShlIK:
		f.setInt(pc.A, f.int(pc.B)<<(pc.X&31))
	case ir.UshrIK:
		f.setInt(pc.A, int32(uint32(f.int(pc.B))>>(pc.X&31)))
	case ir.ShlLK:
		f.set(pc.A, f.long(pc.B)<<(pc.X&63))
	case ir.ShrK:
		f.set(pc.A, f.long(pc.B)>>(pc.X&63))
	case ir.UshrLK:
		f.set(pc.A, int64(uint64(f.long(pc.B))>>(pc.X&63)))

	case ir.AddF:
		f.setInt(pc.A, floatBits(f.float(pc.B)+f.float(pc.C)))
	case ir.AddD:
		f.setDouble(pc.A, f.double(pc.B)+f.double(pc.C))
	case ir.SubF:
		f.setInt(pc.A, floatBits(f.float(pc.B)-f.float(pc.C)))
	case ir.SubD:
		f.setDouble(pc.A, f.double(pc.B)-f.double(pc.C))
	case ir.MulF:
		f.setInt(pc.A, floatBits(f.float(pc.B)*f.float(pc.C)))
	case ir.MulD:
		f.setDouble(pc.A, f.double(pc.B)*f.double(pc.C))
	case ir.DivF:
		f.setInt(pc.A, floatBits(f.float(pc.B)/f.float(pc.C)))
	case ir.DivD:
		f.setDouble(pc.A, f.double(pc.B)/f.double(pc.C))
	case ir.SqrtD:
		f.setDouble(pc.A, math.Sqrt(f.double(pc.C)))
	case ir.ToByte:
		f.set(pc.A, int64(int8(f.int(pc.B))))
	case ir.ToChar:
		f.set(pc.A, int64(uint16(f.int(pc.B))))
	case ir.ToShort:
		f.set(pc.A, int64(int16(f.int(pc.B))))
	case ir.ToInt:
		f.setInt(pc.A, f.int(pc.B))
	case ir.LongToFloat:
		f.setInt(pc.A, floatBits(float32(f.long(pc.B))))
	case ir.LongToDouble:
		f.setDouble(pc.A, float64(f.long(pc.B)))
	case ir.FloatToDouble:
		f.setDouble(pc.A, float64(f.float(pc.B)))
	case ir.DoubleToFloat:
		f.setInt(pc.A, floatBits(float32(f.double(pc.B))))
	case ir.FloatToInt:
		number = float64(f.float(pc.B))
		goto toInt
	case ir.FloatToLong:
		number = float64(f.float(pc.B))
		goto toLong
	case ir.DoubleToInt:
		number = f.double(pc.B)
		goto toInt
	case ir.DoubleToLong:
		number = f.double(pc.B)
		goto toLong
	case ir.CmpL:
		switch b, c := f.long(pc.B), f.long(pc.C); {
		case b < c:
			f.set(pc.A, -1)
		case b > c:
			f.set(pc.A, 1)
		default:
			f.set(pc.A, 0)
		}
	case ir.CmpF, ir.CmpD:
		b, c := f.double(pc.B), f.double(pc.C)
		if pc.Op == ir.CmpF {
			b, c = float64(f.float(pc.B)), float64(f.float(pc.C))
		}
		switch {
		case b < c:
			f.set(pc.A, -1)
		case b > c:
			f.set(pc.A, 1)
		case b == c:
			f.set(pc.A, 0)
		default:
			f.setInt(pc.A, pc.X)
		}

	case ir.IfEq:
		if f.long(pc.B) == f.long(pc.C) {
			goto taken
		}
		(*ir.Counter)(unsafe.Pointer(&pc.Y)).Add()
	case ir.IfNe:
		if f.long(pc.B) != f.long(pc.C) {
			goto taken
		}
		(*ir.Counter)(unsafe.Pointer(&pc.Y)).Add()
	case ir.IfLt:
		if f.long(pc.B) < f.long(pc.C) {
			goto taken
		}
		(*ir.Counter)(unsafe.Pointer(&pc.Y)).Add()
	case ir.IfLe:
		if f.long(pc.B) <= f.long(pc.C) {
			goto taken
		}
		(*ir.Counter)(unsafe.Pointer(&pc.Y)).Add()
	case ir.IfEqK:
		if f.long(pc.B) == int64(int32(pc.Y)) {
			goto taken
		}
		(*ir.Counter)(&pc.C).Add()
	case ir.IfNeK:
		if f.long(pc.B) != int64(int32(pc.Y)) {
			goto taken
		}
		(*ir.Counter)(&pc.C).Add()
	case ir.IfLtK:
		if f.long(pc.B) < int64(int32(pc.Y)) {
			goto taken
		}
		(*ir.Counter)(&pc.C).Add()
	case ir.IfGeK:
		if f.long(pc.B) >= int64(int32(pc.Y)) {
			goto taken
		}
		(*ir.Counter)(&pc.C).Add()
	case ir.IfLtD:
		if f.double(pc.B) < f.double(pc.C) {
			goto taken
		}
		(*ir.Counter)(unsafe.Pointer(&pc.Y)).Add()
	case ir.IfNotLtD:
		if !(f.double(pc.B) < f.double(pc.C)) {
			goto taken
		}
		(*ir.Counter)(unsafe.Pointer(&pc.Y)).Add()
	case ir.IfLeD:
		if f.double(pc.B) <= f.double(pc.C) {
			goto taken
		}
		(*ir.Counter)(unsafe.Pointer(&pc.Y)).Add()
	case ir.IfNotLeD:
		if !(f.double(pc.B) <= f.double(pc.C)) {
			goto taken
		}
		(*ir.Counter)(unsafe.Pointer(&pc.Y)).Add()
	case ir.Goto:
		goto taken
	case ir.Catch:
		goto jump
	case ir.Loop:
		*pc.Trips()++
		if s.Countdown--; s.Countdown > 0 && *pc.Trips()%vm.TripsPerNotice != 0 {
			goto jump
		}
		why = looping
		goto leave
	case ir.Poll:
		*pc.Trips()++
		if s.Countdown--; s.Countdown <= 0 || *pc.Trips()%vm.TripsPerNotice == 0 {
			why = looping
			goto leave
		}
	case ir.TableSwitch:
		pc = (*ir.Instr)(unsafe.Add(unsafe.Pointer(pc), uintptr(min(uint32(f.int(pc.B)-pc.X), pc.Y))*ir.InstrSize))
	case ir.LookupSwitch:
		key, taken := f.int(pc.B), uintptr(pc.Y)
		for low, high := uintptr(0), taken; low < high; {
			middle := (low + high) / 2
			if k := int32((*ir.Instr)(unsafe.Add(unsafe.Pointer(pc), (middle+1)*ir.InstrSize)).Y); k < key {
				low = middle + 1
			} else if high = middle; k == key {
				taken = middle
				break
			}
		}
		pc = (*ir.Instr)(unsafe.Add(unsafe.Pointer(pc), taken*ir.InstrSize))

	case ir.Get8:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		f.set(pc.A, int64(order.Load8(h.at(obj, uintptr(pc.X)))))
	case ir.GetChar:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		f.set(pc.A, int64(order.Load16(h.at(obj, uintptr(pc.X)))))
	case ir.GetShort:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		f.set(pc.A, int64(int16(order.Load16(h.at(obj, uintptr(pc.X))))))
	case ir.Get32:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		f.set(pc.A, int64(int32(order.Load32(h.at(obj, uintptr(pc.X))))))
	case ir.Get64:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		f.set(pc.A, order.Load64(h.at(obj, uintptr(pc.X))))
	case ir.GetRef:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		f.set(pc.A, int64(order.Load32(h.at(obj, uintptr(pc.X)))))
	case ir.PutBool:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		*(*int8)(h.at(obj, uintptr(pc.X))) = int8(f.int(pc.A) & 1)
	case ir.Put8:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		*(*int8)(h.at(obj, uintptr(pc.X))) = int8(f.int(pc.A))
	case ir.Put16:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		*(*int16)(h.at(obj, uintptr(pc.X))) = int16(f.int(pc.A))
	case ir.Put32:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		*(*int32)(h.at(obj, uintptr(pc.X))) = f.int(pc.A)
	case ir.Put64:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		*(*int64)(h.at(obj, uintptr(pc.X))) = f.long(pc.A)
	case ir.PutRef:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		index = uintptr(pc.X)
		goto storeRef
	case ir.PutVolatile:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		goto storeVolatile
	case ir.PutStaticVolatile:
		obj = in.mirror(pc.Y)
		goto storeVolatile

	case ir.GetStatic8:
		f.set(pc.A, int64(order.Load8(h.at(in.mirror(pc.Y), uintptr(pc.X)))))
	case ir.GetStaticChar:
		f.set(pc.A, int64(order.Load16(h.at(in.mirror(pc.Y), uintptr(pc.X)))))
	case ir.GetStaticShort:
		f.set(pc.A, int64(int16(order.Load16(h.at(in.mirror(pc.Y), uintptr(pc.X))))))
	case ir.GetStatic32:
		f.set(pc.A, int64(int32(order.Load32(h.at(in.mirror(pc.Y), uintptr(pc.X))))))
	case ir.GetStatic64:
		f.set(pc.A, order.Load64(h.at(in.mirror(pc.Y), uintptr(pc.X))))
	case ir.GetStaticRef:
		f.set(pc.A, int64(order.Load32(h.at(in.mirror(pc.Y), uintptr(pc.X)))))
	case ir.PutStaticBool:
		*(*int8)(h.at(in.mirror(pc.Y), uintptr(pc.X))) = int8(f.int(pc.A) & 1)
	case ir.PutStatic8:
		*(*int8)(h.at(in.mirror(pc.Y), uintptr(pc.X))) = int8(f.int(pc.A))
	case ir.PutStatic16:
		*(*int16)(h.at(in.mirror(pc.Y), uintptr(pc.X))) = int16(f.int(pc.A))
	case ir.PutStatic32:
		*(*int32)(h.at(in.mirror(pc.Y), uintptr(pc.X))) = f.int(pc.A)
	case ir.PutStatic64:
		*(*int64)(h.at(in.mirror(pc.Y), uintptr(pc.X))) = f.long(pc.A)
	case ir.PutStaticRef:
		obj, index = in.mirror(pc.Y), uintptr(pc.X)
		goto storeRef

	case ir.Load8:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		f.set(pc.A, int64(*(*int8)(h.at(obj, elements+index))))
	case ir.LoadChar:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		f.set(pc.A, int64(*(*uint16)(h.at(obj, elements+index*2))))
	case ir.LoadShort:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		f.set(pc.A, int64(*(*int16)(h.at(obj, elements+index*2))))
	case ir.Load32:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		f.set(pc.A, int64(*(*int32)(h.at(obj, elements+index*4))))
	case ir.Load64:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		f.set(pc.A, *(*int64)(h.at(obj, elements+index*8)))
	case ir.LoadRef:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		f.set(pc.A, int64(*(*uint32)(h.at(obj, elements+index*4))))
	case ir.Store8:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		v := int8(f.int(pc.A))
		if in.record(h.typeOf(obj)).Booleans {
			v &= 1
		}
		*(*int8)(h.at(obj, elements+index)) = v
	case ir.Store16:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		*(*int16)(h.at(obj, elements+index*2)) = int16(f.int(pc.A))
	case ir.Store32:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		*(*int32)(h.at(obj, elements+index*4)) = f.int(pc.A)
	case ir.Store64:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		*(*int64)(h.at(obj, elements+index*8)) = f.long(pc.A)
	case ir.StoreRef:
		if obj, index = f.ref(pc.B), f.ref(pc.C); obj == 0 || index >= h.length(obj) {
			goto badElement
		}
		index = elements + index*4
		if f.ref(pc.A) == 0 {
			goto storeRef
		}
		if id := int32(h.typeOf(obj)); pc.X == 0 {
			pc.X = id
		} else if pc.X != id {
			pc.X = ir.ManyArrays
		}
		if wanted = in.record(h.typeOf(obj)).Component; in.record(wanted).Depth == 0 || h.typeOf(f.ref(pc.A)) == wanted {
			goto storeRef
		}
		obj = f.ref(pc.A)
		goto subtype
	case ir.Length:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		f.set(pc.A, int64(h.length(obj)))

	case ir.Mirror:
		f.set(pc.A, int64(in.mirror(pc.Y)))
	case ir.Constant:
		f.set(pc.A, int64(h.load(h.load(in.mirror(pc.Y), in.offsets.Constants), elements+uintptr(pc.X)*4)))
	case ir.ClassOf:
		if obj = f.ref(pc.C); obj == 0 {
			goto null
		}
		f.set(pc.A, int64(in.mirror(uint32(h.typeOf(obj)))))
	case ir.New:
		m := s.Mutator
		start := m.Cursor
		if start+uintptr(pc.X) > m.Limit {
			why = allocating
			goto leave
		}
		m.Cursor = start + uintptr(pc.X)
		*(*uint64)(unsafe.Add(h.p, start)) = m.Site
		*(*uint32)(unsafe.Add(h.p, start+object.TypeOffset)) = pc.Y
		f.set(pc.A, int64(start/8))
		if m.Births != nil {
			obj = start / 8
			goto born
		}
	case ir.NewArray:
		// A negative length is a huge one here, and so takes the slow path.
		m, length := s.Mutator, uint32(f.int(pc.B))
		start := m.Cursor
		end := start + (elements+uintptr(length)*uintptr(pc.X)+7)&^7
		if end > m.Limit {
			why = allocating
			goto leave
		}
		m.Cursor = end
		*(*uint64)(unsafe.Add(h.p, start)) = m.Site
		*(*uint64)(unsafe.Add(h.p, start+object.TypeOffset)) = uint64(length)<<32 | uint64(pc.Y)
		f.set(pc.A, int64(start/8))
		if m.Births != nil {
			obj = start / 8
			goto born
		}
	case ir.InitObject:
		if in.record(h.typeOf(f.ref(pc.B))).Finalizable {
			why = finalizable
			goto leave
		}
	case ir.CheckCast:
		if obj, wanted = f.ref(pc.B), object.TypeID(pc.Y); obj != 0 && h.typeOf(obj) != wanted {
			goto subtype
		}
	case ir.InstanceOf:
		if obj, wanted = f.ref(pc.B), object.TypeID(pc.Y); obj != 0 {
			goto subtype
		}
		f.set(pc.A, 0)
	case ir.Throw:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		why = throwing
		goto leave
	case ir.MonitorEnter:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		word, n := (*uint64)(h.at(obj, 0)), len(s.Locks)
		if n > 0 && s.Locks[n-1].Object == object.Ref(obj) {
			s.Locks[n-1].Count++
		} else if mark := *word &^ object.LockMask; n < cap(s.Locks) && atomic.CompareAndSwapUint64(word, mark, mark|object.Locked) {
			s.Locks = s.Locks[:n+1]
			s.Locks[n] = vm.Lock{Object: object.Ref(obj), Count: 1}
		} else {
			why = locking
			goto leave
		}
	case ir.MonitorExit:
		if obj = f.ref(pc.B); obj == 0 {
			goto null
		}
		word, top := (*uint64)(h.at(obj, 0)), len(s.Locks)-1
		if why = unlocking; top < 0 || s.Locks[top].Object != object.Ref(obj) {
			goto leave
		} else if s.Locks[top].Count > 1 {
			s.Locks[top].Count--
		} else if mark := *word &^ object.LockMask; atomic.CompareAndSwapUint64(word, mark|object.Locked, mark) {
			s.Locks = s.Locks[:top]
		} else {
			goto leave
		}

	case ir.SaveSite:
		f.set(pc.A, int64(s.Mutator.Site))
	case ir.RestoreSite:
		s.Mutator.Site = uint64(f.long(pc.B))
	case ir.SetSite:
		s.Mutator.Site = uint64(pc.Y) << object.SiteShift

	case ir.CallStatic:
		entry = uintptr(pc.X)
		pc.Profile().Counts[0].Add()
		goto call
	case ir.CallDirect:
		if obj = f.ref(pc.C); obj == 0 {
			goto null
		}
		entry = uintptr(pc.X)
		pc.Profile().Counts[0].Add()
		goto call
	case ir.CallVirtual:
		if obj = f.ref(pc.C); obj == 0 {
			goto null
		}
		entry = uintptr(pc.X)
		goto virtual
	case ir.InvokeBasic:
		if obj = f.ref(pc.C); obj == 0 {
			goto null
		}
		obj = h.load(h.load(obj, in.offsets.Form), in.offsets.Entry)
		entry = h.load(h.load(obj, in.offsets.Method), in.offsets.Target)
		goto call
	case ir.LinkToStatic, ir.LinkToSpecial, ir.LinkToVirtual:
		entry = h.load(h.load(f.ref(uint16(pc.X)), in.offsets.Method), in.offsets.Target)
		if pc.Op == ir.LinkToStatic {
			goto call
		}
		if obj = f.ref(pc.C); obj == 0 {
			goto null
		}
		if pc.Op == ir.LinkToSpecial {
			goto call
		}
		goto virtual
	case ir.Return:
		result := f.long(pc.B)
		pc = *(**ir.Instr)(unsafe.Add(f.p, vm.CallOffset))
		f.p = unsafe.Add(f.p, -8*int(pc.B))
		f.set(pc.A, result)
		pc = (*ir.Instr)(unsafe.Add(unsafe.Pointer(pc), 2*ir.InstrSize))
		goto dispatch
	case ir.ReturnVoid:
		pc = *(**ir.Instr)(unsafe.Add(f.p, vm.CallOffset))
		f.p = unsafe.Add(f.p, -8*int(pc.B))
		pc = (*ir.Instr)(unsafe.Add(unsafe.Pointer(pc), 2*ir.InstrSize))
		goto dispatch
	}
	goto next

taken:
	(*ir.Counter)(&pc.A).Add()
jump:
	pc = (*ir.Instr)(unsafe.Add(unsafe.Pointer(pc), pc.X))
	goto dispatch

virtual: // of the resolved entry, on obj
	selector = (*class.Entry)(unsafe.Add(in.space, entry)).Selector
	wanted = h.typeOf(obj)
	if p := pc.Profile(); p.Receivers[0] == wanted || p.Receivers[0] == 0 {
		p.Receivers[0] = wanted
		p.Counts[0].Add()
	} else if p.Receivers[1] == wanted || p.Receivers[1] == 0 {
		p.Receivers[1] = wanted
		p.Counts[1].Add()
	} else {
		p.Others.Add()
	}
	for table, i := in.record(wanted).Table, selector; ; i++ {
		pair := *(*uint64)(unsafe.Add(in.space, uintptr(table>>32)+uintptr(i&uint32(table))*8))
		if entry = uintptr(pair >> 32); uint32(pair) == selector {
			break
		} else if pair == 0 {
			why = unknownTarget
			goto leave
		}
	}
call: // of entry
	{
		callee, e := frame{unsafe.Add(f.p, uintptr(pc.B)*8)}, (*class.Entry)(unsafe.Add(in.space, entry))
		start := e.Start
		e.Heat++
		callee.set(0, f.long(pc.C))
		callee.set(1, f.long(uint16(pc.Y)))
		callee.set(2, f.long(uint16(pc.Y>>16)))
		*(*uintptr)(unsafe.Add(callee.p, vm.CallOffset)) = uintptr(unsafe.Pointer(pc))
		*(*uintptr)(unsafe.Add(callee.p, vm.EntryOffset)) = entry
		f = callee
		if s.Countdown--; s.Countdown > 0 && e.Heat%vm.CallsPerNotice != 0 && uintptr(f.p)+uintptr(start>>32) <= uintptr(s.Limit) {
			pc = (*ir.Instr)(unsafe.Add(in.space, uint32(start)))
			goto dispatch
		}
		pc, why = (*ir.Instr)(in.space), entering
		goto leave
	}

subtype: // whether obj is a wanted
	{
		have, want := in.record(h.typeOf(obj)), in.record(wanted)
		var fits bool
		if depth := want.Depth; depth < class.DisplayDepth {
			fits = have.Display[depth] == wanted
		} else {
			for table, i := have.Table, want.Serial; ; i++ {
				pair := *(*uint64)(unsafe.Add(in.space, uintptr(table>>32)+uintptr(i&uint32(table))*8))
				if fits = class.Address(pair>>32) == class.IsSubtype; uint32(pair) == want.Serial {
					break
				} else if pair == 0 {
					why = unknownSubtype
					goto leave
				}
			}
		}
		switch {
		case pc.Op == ir.InstanceOf && fits:
			f.set(pc.A, 1)
		case pc.Op == ir.InstanceOf:
			f.set(pc.A, 0)
		case !fits:
			why = notSubtype
			goto leave
		case pc.Op == ir.StoreRef:
			obj, index = f.ref(pc.B), elements+f.ref(pc.C)*4
			goto storeRef
		}
		goto next
	}

storeVolatile: // in obj
	switch index = uintptr(pc.X); class.Kind(pc.C) {
	case class.Int:
		atomic.StoreInt32((*int32)(h.at(obj, index)), f.int(pc.A))
		goto next
	case class.Long:
		atomic.StoreInt64((*int64)(h.at(obj, index)), f.long(pc.A))
		goto next
	case class.Reference:
		if in.cardsOnly {
			atomic.StoreInt32((*int32)(h.at(obj, index)), f.int(pc.A))
			in.markCard(obj*8 + index)
			goto next
		}
	}
	why = volatileWrite
	goto leave

storeRef: // in obj, at the offset index
	if in.cardsOnly {
		order.Store32(h.at(obj, index), uint32(f.int(pc.A)))
		in.markCard(obj*8 + index)
		goto next
	}
	if slot := obj*8 + index; in.unlogged != nil {
		if *(*uint32)(unsafe.Add(in.unlogged, slot>>barrier.UnloggedShift*4))>>(slot/4%32)&1 != 0 {
			why = logging
			goto leave
		}
	} else if log := &s.Mutator.Log; log.Marking && h.load(obj, index) != 0 {
		if log.Count >= barrier.LogSize {
			why = logging
			goto leave
		}
		log.Old[log.Count] = object.Ref(h.load(obj, index))
		log.Count++
	}
	order.Store32(h.at(obj, index), uint32(f.int(pc.A)))
	if in.cards != nil {
		in.markCard(obj*8 + index)
	}
	goto next

born: // obj, in a recorded run. This is Births.Note, which Go would not inline here
	{
		b := s.Mutator.Births
		b.Log[b.Logged%world.BirthLog] = world.Birth{Object: object.Ref(obj)}
		b.Logged++
		goto next
	}

toInt: // of number
	if number < in.leastInt {
		number = in.leastInt
	} else if number > in.greatestInt {
		number = in.greatestInt
	}
toLong:
	switch {
	case number >= -in.leastLong:
		f.set(pc.A, in.greatestLong)
	case number >= in.leastLong:
		f.set(pc.A, int64(number))
	case number < in.leastLong:
		f.set(pc.A, ^in.greatestLong)
	default:
		f.set(pc.A, 0)
	}
	goto next

zero:
	why = divisionByZero
	goto leave
badElement:
	if why = outOfBounds; f.ref(pc.B) != 0 {
		goto leave
	}
null:
	why = nullPointer
leave:
	// Both point into mapped memory, so they need no Go write barrier.
	*(*uintptr)(unsafe.Pointer(&s.FP)), *(*uintptr)(unsafe.Pointer(&s.PC)) = uintptr(f.p), uintptr(unsafe.Pointer(pc))
	return why
}
