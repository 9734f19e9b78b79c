package launch

import (
	"os"

	"github.com/tenure/tenure/internal/monitor/attach"
	"github.com/tenure/tenure/internal/monitor/diagnostic"
	"github.com/tenure/tenure/internal/platform/files"
)

// attachable says whether jcmd and its kin can reach a VM on this system.
const attachable = true

// signalsToAttach says whether they first ask it, by a signal, to listen.
const signalsToAttach = true

func newToolServer(service *diagnostic.Service) *attach.Server {
	return attach.New(files.SharedTemp(), os.Getpid(), service.Answer)
}
