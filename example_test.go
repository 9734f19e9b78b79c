package tenure_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/tenure/tenure"
	"github.com/tenure/tenure/heap"
)

func Example() {
	ctx := context.Background()
	vm, err := tenure.New(ctx, tenure.Config{MaxHeap: 64 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()

	fmt.Println(vm.Call(ctx, "java.lang.Long", "toHexString", 48879))

	list, err := vm.NewObject(ctx, "java.util.ArrayList")
	if err != nil {
		log.Fatal(err)
	}
	defer list.Release()
	fmt.Println(list.Call(ctx, "add", "tenure"))
	fmt.Println(list.Call(ctx, "toString"))

	_, err = list.Call(ctx, "get", 7)
	if e, ok := errors.AsType[*tenure.Exception](err); ok {
		fmt.Println(e.Class)
	}

	soon, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	fmt.Println(vm.Call(soon, "java.lang.Thread", "sleep", 60_000))
	// Output:
	// beef <nil>
	// true <nil>
	// [tenure] <nil>
	// java.lang.IndexOutOfBoundsException
	// <nil> context deadline exceeded
}

func ExampleVM_Do() {
	ctx := context.Background()
	vm, err := tenure.New(ctx, tenure.Config{Budget: 1 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()

	words := []string{"three", "a", "to"}
	err = vm.Do(ctx, func(ctx context.Context) error {
		list, err := vm.NewObject(ctx, "java.util.ArrayList", words) // released when Do returns
		if err != nil {
			return err
		}
		if _, err := list.Call(ctx, "sort", func(a, b string) int { return len(a) - len(b) }); err != nil {
			return err
		}
		return list.Decode(ctx, &words)
	})
	fmt.Println(words, err)
	// Output: [a to three] <nil>
}

// The folder classes holds what javac made of testdata/embed/Greeter.java.
func ExampleVM_RunMain() {
	ctx := context.Background()
	vm, err := tenure.New(ctx, tenure.Config{ClassPath: []string{classes}, Stdout: os.Stdout})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()
	if err := vm.RunMain(ctx, "Greeter", "Go"); err != nil {
		log.Print(err)
	}
	// Output: Hello, Go!
}

// Greeter declares "static native String lookUp(int id)", and greet calls it.
func ExampleConfig_natives() {
	ctx := context.Background()
	names := map[int]string{7: "Ada"}
	vm, err := tenure.New(ctx, tenure.Config{
		ClassPath: []string{classes},
		Natives: map[string]any{
			"Greeter.lookUp": func(id int) (string, error) {
				if name, ok := names[id]; ok {
					return name, nil
				}
				return "", &tenure.Exception{Class: "java.util.NoSuchElementException", Message: fmt.Sprint(id)}
			},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()
	fmt.Println(vm.Call(ctx, "Greeter", "greet", 7))
	fmt.Println(vm.Call(ctx, "Greeter", "greet", 8))
	// Output:
	// Hello, Ada! <nil>
	// <nil> java.util.NoSuchElementException: 8
}

func ExampleConfig_events() {
	ctx := context.Background()
	vm, err := tenure.New(ctx, tenure.Config{
		Collector: "markcompact",
		OnEvent:   func(e heap.Event) { fmt.Printf("collection %d: %s\n", e.ID, e.Cause) },
	})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()
	fmt.Println(vm.Collect(ctx), vm.Stats().Collections)
	// Output:
	// collection 0: System.gc()
	// <nil> 1
}
