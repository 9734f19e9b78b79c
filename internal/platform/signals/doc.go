// Package signals says which signals the system has and what each means to a JVM,
// and sets what the process does with them.
//
// Go's runtime catches nearly every signal and drops most, where a C program would
// end. So this package sets dispositions in the kernel itself, and package os/signal
// only delivers what is caught. They are the whole process's: only a program that
// owns it may set one.
//
// Windows has no signals. There the package makes them of the console's events, as java does.
package signals
