package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// firefox is driven by WebDriver BiDi, one command at a time.
type firefox struct {
	t      *testing.T
	ctx    context.Context
	socket *websocket.Conn
	sent   int
	tab    string
}

type object = map[string]any

// These add to the preferences that Firefox sets for automation: it is to reach nothing but loopback, and to start few processes.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("fission.autostart", false);
`

func startFirefox(t *testing.T, path string) engine {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "user.js"), []byte(firefoxPreferences), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	cmd := exec.CommandContext(ctx, path, "--headless", "--no-remote", "--profile", home, "--remote-debugging-port", "0", "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+home)
	messages, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		t.Fatal(err)
	}
	f := &firefox{t: t, ctx: ctx}
	drained := make(chan struct{})
	t.Cleanup(func() {
		cancel()
		<-drained // its children have ended too, and write to the profile no more
		_ = cmd.Wait()
	})
	address, said := "", ""
	for lines := bufio.NewScanner(messages); address == "" && lines.Scan(); said += lines.Text() + "\n" {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go func() {
		defer close(drained)
		_, _ = io.Copy(io.Discard, messages)
	}()
	if f.socket, _, err = websocket.Dial(ctx, address+"/session", nil); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	f.socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = f.socket.CloseNow() })
	var tab struct{ Context string }
	if err := errors.Join(
		f.call("session.new", object{"capabilities": object{}}, nil),
		f.call("browsingContext.create", object{"type": "tab"}, &tab),
		f.call("session.subscribe", object{"events": []string{"log.entryAdded"}, "contexts": []string{tab.Context}}, nil),
	); err != nil {
		t.Fatal(err)
	}
	f.tab = tab.Context
	return f
}

// call also takes the events that come before the answer.
func (f *firefox) call(method string, params object, result any) error {
	f.sent++
	err := wsjson.Write(f.ctx, f.socket, object{"id": f.sent, "method": method, "params": params})
	for err == nil {
		var m struct {
			Type, Error, Message string
			Result               json.RawMessage
			Params               struct{ Level, Text string }
		}
		switch err = wsjson.Read(f.ctx, f.socket, &m); {
		case m.Type == "event" && m.Params.Level == "error":
			f.t.Errorf("the page threw: %s", m.Params.Text)
		case m.Type == "error":
			return fmt.Errorf("%s: %s: %s", method, m.Error, m.Message)
		case m.Type == "success" && result != nil:
			return json.Unmarshal(m.Result, result)
		case m.Type == "success":
			return nil
		}
	}
	return err
}

func (f *firefox) navigate(address string) error {
	return f.call("browsingContext.navigate", object{"context": f.tab, "url": address, "wait": "complete"}, nil)
}

func (f *firefox) evaluate(expression string) (string, error) {
	var r struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": false}, &r)
	if r.ExceptionDetails != nil {
		err = errors.New(r.ExceptionDetails.Text)
	}
	return r.Result.Value, err
}

func (f *firefox) perform(device string, actions ...object) error {
	return f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefox) clickAt(x, y float64) error {
	return f.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f *firefox) press(k key, shift bool) error {
	const shiftKey = "\ue008"
	code, named := map[key]string{leftArrow: "\ue012", rightArrow: "\ue014"}[k]
	if !named {
		code = string(k)
	}
	down, up := object{"type": "keyDown", "value": code}, object{"type": "keyUp", "value": code}
	if shift {
		return f.perform("key", object{"type": "keyDown", "value": shiftKey}, down, up, object{"type": "keyUp", "value": shiftKey})
	}
	return f.perform("key", down, up)
}

func (f *firefox) resize(width, height int) error {
	return f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": width, "height": height}}, nil)
}
