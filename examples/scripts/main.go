// Scripts is a server that evaluates JavaScript with Rhino, a Java library. It is one
// static file, and needs no Java where it runs. Building it takes a JDK and Maven:
//
//	go generate && CGO_ENABLED=0 go build -ldflags=-s && ./scripts
//	curl -d '[1, 2, 3].map(x => x * 2).join()' localhost:8080
//
// The limits stop a script's accidents. They are no defence against an attacker.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/tenure/tenure"
)

// Rhino also names java.desktop, for a feature that is not used here.
//
//go:generate mvn --batch-mode --quiet --strict-checksums org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy -Dartifact=org.mozilla:rhino:1.8.0 -DoutputDirectory=.
//go:generate go run github.com/tenure/tenure/cmd/tenure bundle -o bundle/java --modules java.base rhino-1.8.0.jar
//go:embed all:bundle
var bundle embed.FS

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve")
	size := flag.Int("vms", 2, "how many scripts run at once")
	timeout := flag.Duration("timeout", time.Second, "how long a request may take")
	budget := flag.Uint64("budget", 32<<20, "how many bytes a script may allocate")
	flag.Parse()

	config := tenure.Config{FS: bundle, JavaHome: "bundle/java", MaxHeap: 64 << 20, Budget: *budget}
	pool, err := tenure.NewPool(context.Background(), *size, config, warmUp)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("listening on", listener.Addr())
	server := http.Server{Handler: handler(pool, *timeout), ReadTimeout: 10 * time.Second}
	log.Fatal(server.Serve(listener))
}

// warmUp has Rhino's classes loaded before a request has to wait for them.
func warmUp(ctx context.Context, vm *tenure.VM) error {
	return vm.Do(ctx, func(ctx context.Context) error {
		_, err := evaluate(ctx, vm, "[1].map(x => x).join()")
		return err
	})
}

func handler(pool *tenure.Pool, timeout time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		script, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		var result string
		err = pool.Do(ctx, func(ctx context.Context, vm *tenure.VM) (err error) {
			result, err = evaluate(ctx, vm, string(script))
			return err
		})
		switch _, thrown := errors.AsType[*tenure.Exception](err); {
		case err == nil:
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
			fmt.Fprintln(w, result)
		case thrown:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	}
}

// evaluate must run within Do, since Rhino ties a Context to its thread.
func evaluate(ctx context.Context, vm *tenure.VM, script string) (string, error) {
	const rhino = "org.mozilla.javascript.Context"
	cx, err := tenure.As[*tenure.Object](vm.Call(ctx, rhino, "enter"))
	if err != nil {
		return "", err
	}
	defer vm.Call(ctx, rhino, "exit") //nolint:errcheck // it fails if ctx has ended, and then the thread ends too
	if _, err := cx.Call(ctx, "setInterpretedMode", true); err != nil {
		return "", err
	}
	if _, err := cx.Call(ctx, "setMaximumInterpreterStackDepth", 10_000); err != nil {
		return "", err
	}
	scope, err := cx.Call(ctx, "initSafeStandardObjects")
	if err != nil {
		return "", err
	}
	value, err := cx.Call(ctx, "evaluateString", scope, script, "script", 1, nil)
	if err != nil {
		return "", err
	}
	return tenure.As[string](vm.Call(ctx, rhino, "toString", value))
}
