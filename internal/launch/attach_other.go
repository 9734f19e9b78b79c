//go:build !linux && !(windows && amd64 && !static)

package launch

import (
	"errors"

	"github.com/tenure/tenure/internal/monitor/diagnostic"
)

// attachable says whether jcmd and its kin can reach a VM on this system.
const attachable, signalsToAttach = false, false

type noToolServer struct{}

func newToolServer(*diagnostic.Service) noToolServer { return noToolServer{} }

func (noToolServer) Listen() error   { return errors.New("this build of Tenure does not answer them") }
func (noToolServer) Requested() bool { return false }
func (noToolServer) Close()          {}
