//go:build windows

package net

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/tenure/tenure/internal/jvm/native"
	"github.com/tenure/tenure/internal/jvm/natives/windows/win32"
	"github.com/tenure/tenure/internal/jvm/vm"
	"github.com/tenure/tenure/internal/platform/dll"
)

// The library asks only under -Djava.net.useSystemProxies=true.
var proxySelector = native.Class("sun/net/spi/DefaultProxySelector",
	native.Func0("init()Z", func(t *native.Thread) (bool, error) {
		return win32.Get(t, func() (bool, error) { return getUserProxies.Find() == nil, nil })
	}),
	native.Func3("getSystemProxies(Ljava/lang/String;Ljava/lang/String;)[Ljava/net/Proxy;", systemProxies),
)

func winhttp(name string) *windows.LazyProc { return dll.Function("winhttp.dll", name) }

var (
	getUserProxies            = winhttp("WinHttpGetIEProxyConfigForCurrentUser")
	getProxyForURL            = winhttp("WinHttpGetProxyForUrl")
	openSession, closeSession = winhttp("WinHttpOpen"), winhttp("WinHttpCloseHandle")
	globalFree                = dll.Kernel32("GlobalFree")
)

// taken returns a string that WinHTTP has allocated, and frees it.
func taken(address uintptr) string {
	if address != 0 {
		defer globalFree.Call(address) //nolint:errcheck // it is the system's own address
	}
	return win32.NameAt(int64(address))
}

// proxySettings are lists as WinHTTP writes them.
type proxySettings struct{ servers, bypass string }

// userProxies returns what the user's script says of a URL, or else the fixed settings.
func userProxies(url string) proxySettings {
	var user struct { // WINHTTP_CURRENT_USER_IE_PROXY_CONFIG
		detect                  int32
		script, servers, bypass uintptr
	}
	if dll.Check(getUserProxies.Call(uintptr(unsafe.Pointer(&user)))) != nil {
		return proxySettings{}
	}
	script, fixed := taken(user.script), proxySettings{taken(user.servers), taken(user.bypass)}
	if user.detect != 0 || script != "" {
		if scripted, ok := runProxyScript(url, script); ok {
			return scripted
		}
	}
	return fixed
}

// runProxyScript looks for a script on the network if it is given none.
func runProxyScript(url, script string) (proxySettings, bool) {
	const noProxy, detect, named, byDHCPAndDNS = 1, 1, 2, 3
	session, _, _ := openSession.Call(0, noProxy, 0, 0, 0)
	if session == 0 {
		return proxySettings{}, false
	}
	defer closeSession.Call(session) //nolint:errcheck // it holds nothing
	options := struct {              // WINHTTP_AUTOPROXY_OPTIONS
		flags, detection uint32
		script           *uint16
		_                uintptr
		_, logOn         uint32
	}{flags: detect, detection: byDHCPAndDNS, logOn: 1}
	if script != "" {
		options.flags, options.detection, options.script = named, 0, win32.Wide(script)
	}
	var info struct { // WINHTTP_PROXY_INFO
		_               uint32
		servers, bypass uintptr
	}
	err := dll.Check(getProxyForURL.Call(session, uintptr(unsafe.Pointer(win32.Wide(url))), uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&info))))
	return proxySettings{taken(info.servers), taken(info.bypass)}, err == nil
}

type proxy struct {
	kind string // a constant of Proxy.Type
	host string
	port int
}

func listed(list string) []string {
	return strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ';' || r == ' ' })
}

// choose returns the proxies for a host. An entry is [protocol=][scheme://]server[:port].
func (s proxySettings) choose(protocol, host string) (chosen []proxy) {
	host = strings.ToLower(host)
	for _, pattern := range listed(s.bypass) {
		if matches, _ := filepath.Match(pattern, host); matches || pattern == host || pattern == "<local>" && !strings.ContainsAny(host, ".:") {
			return nil
		}
	}
	for _, entry := range listed(s.servers) {
		only, server, limited := strings.Cut(entry, "=")
		if !limited {
			only, server = "", entry
		}
		if !strings.Contains(server, "://") {
			server = "//" + server
		}
		p, defaultPort := proxy{kind: "HTTP"}, 80
		if only == "socks" {
			p.kind, defaultPort = "SOCKS", 1080
		}
		// An HTTP proxy for every protocol is none for plain sockets.
		if u, err := url.Parse(server); err == nil && u.Hostname() != "" && (only == protocol || only == "" && protocol != "socks") {
			port, _ := strconv.ParseUint(u.Port(), 10, 16) // 0 if there is none
			p.host, p.port = u.Hostname(), cmp.Or(int(port), defaultPort)
			chosen = append(chosen, p)
		}
	}
	return chosen
}

func systemProxies(t *native.Thread, _, protocolName, hostName native.Handle) (native.Handle, error) {
	protocol, host := strings.ToLower(t.GoString(protocolName)), t.GoString(hostName)
	chosen, err := native.Detach(t, func() ([]proxy, error) { return userProxies(protocol+"://"+host).choose(protocol, host), nil }, nil)
	if len(chosen) == 0 {
		return native.Null, err
	}
	return native.NewArray(t, "java/net/Proxy", chosen, newProxy)
}

func newProxy(t *native.Thread, p proxy) (native.Handle, error) {
	names, err := t.NewStrings([]string{p.kind, p.host})
	if err != nil {
		return native.Null, err
	}
	kind, err := t.CallLibrary("java/net/Proxy$Type", "valueOf(Ljava/lang/String;)Ljava/net/Proxy$Type;", t.Element(names, 0))
	if err != nil {
		return native.Null, err
	}
	server, err := t.CallLibrary("java/net/InetSocketAddress", "createUnresolved(Ljava/lang/String;I)Ljava/net/InetSocketAddress;", t.Element(names, 1), vm.Int(p.port))
	if err != nil {
		return native.Null, err
	}
	return t.Construct("java/net/Proxy", "(Ljava/net/Proxy$Type;Ljava/net/SocketAddress;)V", kind, server)
}
