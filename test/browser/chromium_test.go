//go:build e2e

package browser

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"testing"
	"time"
)

// patience is how long anything may take on a loaded machine.
const patience = 3 * time.Minute

type params = map[string]any

// chromium is driven by its DevTools protocol over a pair of pipes, one call at a time.
type chromium struct {
	commands, replies *os.File
	reader            *bufio.Reader
	lastID            int
	// onEvent gets what the browser says between replies.
	onEvent func(method string, params json.RawMessage)
}

var browser *chromium

func TestMain(m *testing.M) {
	stop, err := startChromium()
	if err != nil {
		log.Fatalf("these tests need chromium on PATH: %v", err)
	}
	defer stop()
	m.Run()
}

func startChromium() (stop func(), err error) {
	profile, profileErr := os.MkdirTemp("", "fieldgate-chromium")
	theirInput, commands, inputErr := os.Pipe()
	replies, theirOutput, outputErr := os.Pipe()
	if err := errors.Join(profileErr, inputErr, outputErr); err != nil {
		return nil, err
	}
	defer theirInput.Close()
	defer theirOutput.Close()
	process := exec.Command("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		process.Args = append(process.Args, "--no-sandbox")
	}
	process.ExtraFiles = []*os.File{theirInput, theirOutput}
	browser = &chromium{commands: commands, replies: replies, reader: bufio.NewReader(replies), onEvent: func(string, json.RawMessage) {}}
	return func() {
		if browser.call("", "Browser.close", nil, nil) != nil {
			_ = process.Process.Kill()
		}
		_ = process.Wait()
		_ = os.RemoveAll(profile)
	}, process.Start()
}

// call sends a command to a tab's session or, without one, to the browser.
func (c *chromium) call(session, method string, with params, result any) error {
	c.lastID++
	command, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
	}{c.lastID, session, method, with})
	if err == nil {
		_, err = c.commands.Write(append(command, 0))
	}
	if err := errors.Join(err, c.replies.SetReadDeadline(time.Now().Add(patience))); err != nil {
		return err
	}
	for {
		var reply struct {
			ID                    int
			Method                string
			Params, Result, Error json.RawMessage
		}
		text, err := c.reader.ReadBytes(0)
		if err == nil {
			err = json.Unmarshal(text[:len(text)-1], &reply)
		}
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", method, err)
		case reply.ID != c.lastID:
			c.onEvent(reply.Method, reply.Params)
		case reply.Error != nil:
			return fmt.Errorf("%s: %s", method, reply.Error)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
}
