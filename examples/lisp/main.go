// Lisp is a small interpreter whose values, environments and code all lie in a
// collected heap. It reads a program from standard input.
//
//	go run ./examples/lisp -collector refcount < examples/lisp/primes.lisp
//
// It has integers, symbols, lists and closures; quote, if, define, set! and
// lambda; and proper tail calls. The empty list is false.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tenure/tenure/heap"
)

func main() {
	var cfg heap.Config
	flag.StringVar(&cfg.Collector, "collector", "", "one of "+strings.Join(heap.Collectors(), ", "))
	flag.Uint64Var(&cfg.MaxSize, "size", 8<<20, "the heap's size in bytes")
	flag.BoolVar(&cfg.Stress, "stress", false, "collect at every allocation")
	flag.Parse()
	cfg.OnEvent = func(e heap.Event) {
		fmt.Fprintf(os.Stderr, "collection %d: %dK -> %dK in %v\n", e.ID, e.Before>>10, e.After>>10, e.Pause)
	}
	source, err := io.ReadAll(os.Stdin)
	if err == nil {
		err = run(cfg, string(source), os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "lisp:", err)
		os.Exit(1)
	}
}

// A failure is the panic that ends a Lisp program.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func run(cfg heap.Config, source string, out io.Writer) (err error) {
	h, err := heap.New(cfg)
	if err != nil {
		return err
	}
	defer h.Close()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	l := newLisp(h, out)
	for tokens := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", "'", " ' ").Replace(source)); len(tokens) > 0; {
		l.eval(l.read(&tokens), empty)
	}
	return nil
}
