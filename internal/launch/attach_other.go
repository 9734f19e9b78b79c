//go:build !linux

package launch

import (
	"errors"

	"github.com/tenure/tenure/internal/monitor/diagnostic"
)

// attachable says whether jcmd and its kin can reach a VM on this system. On Windows
// they start a thread in the process, which calls a function of HotSpot's jvm.dll.
const attachable = false

type noToolServer struct{}

func newToolServer(*diagnostic.Service) noToolServer { return noToolServer{} }

func (noToolServer) Listen() error   { return errors.New("Tenure answers them only on Linux") }
func (noToolServer) Requested() bool { return false }
func (noToolServer) Close()          {}
