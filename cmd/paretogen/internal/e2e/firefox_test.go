package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A marionette drives Firefox through its own protocol, in which each message is its length, a colon and JSON.
type marionette struct {
	folder
	conn   net.Conn
	reader *bufio.Reader
}

func startFirefox(f folder) marionette {
	named := os.Getenv("PARETOGEN_FIREFOX")
	path, err := exec.LookPath(cmp.Or(named, "firefox-esr"))
	if err != nil && named == "" {
		f.Skip("firefox-esr is not on the PATH; install it, or set PARETOGEN_FIREFOX to a Firefox")
	}
	must(err)
	profile := newFolder(f.T)
	// With no name resolved, Firefox reaches only the explorer.
	profile.write("user.js", `user_pref("marionette.port", 0); user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);`)
	cmd := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile.dir)
	cmd.Env = append(os.Environ(), "HOME="+f.TempDir())
	must(cmd.Start())
	f.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() }) // it has usually quit
	f.await("Firefox's port", func() bool { return profile.read("MarionetteActivePort") != "" })
	conn, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(profile.read("MarionetteActivePort")))
	must(err)
	m := marionette{f, conn, bufio.NewReader(conn)}
	m.receive()
	m.call("WebDriver:NewSession", map[string]any{})
	f.Cleanup(func() {
		m.call("Marionette:Quit", map[string]any{})
		_, _ = cmd.Wait(), conn.Close() // the profile is then at rest, and can be removed
	})
	return m
}

func (m marionette) receive() []byte {
	var length int
	_, err := fmt.Fscanf(m.reader, "%d:", &length)
	must(err)
	message := make([]byte, length)
	_, err = io.ReadFull(m.reader, message)
	must(err)
	return message
}

func (m marionette) call(command string, parameters map[string]any) any {
	m.Helper()
	request, err := json.Marshal([]any{0, 1, command, parameters})
	must(err)
	_, err = fmt.Fprintf(m.conn, "%d:%s", len(request), request)
	must(err)
	var reply [4]any
	if must(json.Unmarshal(m.receive(), &reply)); reply[2] != nil {
		m.Fatalf("%s %v: %v", command, parameters, reply[2])
	}
	result, _ := reply[3].(map[string]any)
	return result["value"]
}

func (m marionette) element(selector string) any {
	found := m.call("WebDriver:FindElement", map[string]any{"using": "css selector", "value": selector})
	return found.(map[string]any)["element-6066-11e4-a52e-4f735466cecf"] // WebDriver's key for an element
}

func (m marionette) click(selector string) {
	m.call("WebDriver:ElementClick", map[string]any{"id": m.element(selector)})
}

func (m marionette) untilText(selector, phrase string) {
	m.Helper()
	m.await(phrase, func() bool {
		return strings.Contains(m.call("WebDriver:GetElementText", map[string]any{"id": m.element(selector)}).(string), phrase)
	})
}

func TestExplorerInFirefox(t *testing.T) {
	f := explorable(t, zdtProblem(), 30, zdtNear)
	firefox := startFirefox(f)
	for _, address := range []string{f.report("study.db"), f.explore("study.db", "--study", "study.yaml")} {
		firefox.call("WebDriver:Navigate", map[string]any{"url": address})
		firefox.untilText("#influences", "x1")
		firefox.call("WebDriver:ElementSendKeys", map[string]any{"id": firefox.element("#max-0"), "text": "0.4\n"})
		firefox.click("#best-1")
		firefox.untilText("#request", "The lowest f2, with f1 at most 0.4")
		firefox.click("#pin")
		firefox.untilText("#pins", "x5")
	}
	want := records(f.succeeds("query", "study.db", "--best", "f2", "--at-most", "f1=0.4", "--format", "csv").stdout)[0]
	firefox.click("#verify")
	firefox.untilText("#source", "Verified: evaluation 31")
	f.equal("the verified design", records(f.history())[30].number("x1"), want.number("x1"))
}
