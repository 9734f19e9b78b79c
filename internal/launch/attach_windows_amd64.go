//go:build !static

package launch

import (
	"sync"

	"github.com/tenure/tenure/internal/jvm/jni"
	"github.com/tenure/tenure/internal/monitor/attach"
	"github.com/tenure/tenure/internal/monitor/diagnostic"
	"github.com/tenure/tenure/internal/platform/process"
)

// The tools start a thread in the process, which calls a function of HotSpot's jvm.dll.
const attachable, signalsToAttach = true, false

type toolServer struct {
	service *diagnostic.Service
	loading sync.WaitGroup
}

func newToolServer(service *diagnostic.Service) *toolServer { return &toolServer{service: service} }

// Listen loads the stand-in for that library while the VM boots. If that fails, a tool says that there is none.
func (s *toolServer) Listen() error {
	server := attach.New(s.service.Answer)
	s.loading.Go(func() {
		_ = jni.ServeTools(s.service.VM.JavaHome(), func(operation string, args [3]string, pipe string) bool {
			for i, arg := range args {
				args[i] = process.DecodeText([]byte(arg))
			}
			return server.Enqueue(operation, args, pipe)
		})
	})
	return nil
}

func (*toolServer) Requested() bool { return false }
func (s *toolServer) Close()        { s.loading.Wait() }
