package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tenure/tenure/heap"
)

func TestPrograms(t *testing.T) {
	primes, err := os.ReadFile("primes.lisp")
	if err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		name, source, want string
		stress             bool
	}{
		{"primes", string(primes), "(2 3 5 7 11 13 17 19 23 29)\n168\n<nil>", false},
		{"closures", `(define counter (lambda (n) (lambda (by) (set! n (+ n by)) n)))
			(define c (counter 10)) (c 1) (print (cons (c 2) (cons '(a (b)) (< 1 2))))`, "(13 (a (b)) . t)\n<nil>", true},
		{"wrong type", `(car 1)`, "1 is no pair", true},
		{"unbalanced", `(print (`, "unbalanced parentheses", true},
	} {
		for _, collector := range heap.Collectors() {
			t.Run(tt.name+"/"+collector, func(t *testing.T) {
				var out strings.Builder
				err := run(heap.Config{Collector: collector, MaxSize: 2 << 20, Stress: tt.stress}, tt.source, &out)
				if got := out.String() + fmt.Sprint(err); got != tt.want {
					t.Errorf("got %q, want %q", got, tt.want)
				}
			})
		}
	}
}
