// Package order makes accesses to mapped memory reach other processors in the
// order that Java needs, at no cost on x86-64, which keeps all but one order itself.
//
// On arm64, which keeps none, three rules hold:
//
//  1. Every load of a field acquires, so the volatile ones need no code of their own.
//  2. Every store of a reference releases. Whoever reaches an object through it
//     therefore sees its header and its final fields.
//  3. A volatile store releases, and is ordered before later loads.
//
// The functions are small enough to be inlined into the interpreter's loop.
package order
