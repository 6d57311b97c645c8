package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

// object is JSON as a client sees it.
type object map[string]any

// want compares fields by their JSON. A nil stands for null, and omitted for no such field.
func (o object) want(t testing.TB, fields object) object {
	t.Helper()
	for name, want := range fields {
		got, present := o[name]
		if !present {
			got = omitted
		}
		if jsonOf(got) != jsonOf(want) {
			t.Errorf("%s is %.300s, want %.300s, in %.1500s", name, jsonOf(got), jsonOf(want), jsonOf(o))
		}
	}
	return o
}

const omitted = "(omitted)"

func (o object) text(name string) string {
	text, _ := o[name].(string)
	return text
}

func (o object) list(name string) (items []object) {
	values, _ := o[name].([]any)
	for _, value := range values {
		items = append(items, value.(map[string]any))
	}
	return items
}

func jsonOf(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func objectOf(t testing.TB, text string) (o object) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		t.Fatalf("%v in %.500q", err, text)
	}
	return o
}

func wantParts(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.1500q", part, text)
		}
	}
}

// mcpMessage is a line from the server.
type mcpMessage struct {
	JSONRPC string
	ID      int
	Method  string
	Result  json.RawMessage
	Error   object
}

// mcpClient speaks to `fetchmill mcp` on stdio, and fails its test if the server prints anything but protocol.
type mcpClient struct {
	stdin  io.WriteCloser
	stdout io.Closer
	// leave closes the server's input, and returns how it has exited.
	leave func() error

	mu      sync.Mutex
	replies []chan mcpMessage
	notices []string
}

func startMCP(t testing.TB, fetchmill testenv.Command, flags ...string) *mcpClient {
	t.Helper()
	cmd := exec.Command(testenv.Binary(t), append([]string{"mcp"}, flags...)...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "FETCHMILL_") }), fetchmill.Env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())

	c := &mcpClient{stdin: stdin, stdout: stdout}
	var reading sync.WaitGroup
	reading.Go(func() { c.read(t, stdout) })
	c.leave = sync.OnceValue(func() error {
		defer time.AfterFunc(testenv.Patience, func() { _ = cmd.Process.Kill() }).Stop()
		stdin.Close()
		reading.Wait()
		return cmd.Wait()
	})
	t.Cleanup(func() {
		if err := c.leave(); err != nil || t.Failed() && stderr.Len() > 0 {
			t.Errorf("mcp %q ended with %v:\n%s", flags, err, &stderr)
		}
	})
	c.await(t, c.send("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "test", "version": "1"}}))
	c.notify("notifications/initialized", object{})
	return c
}

func (c *mcpClient) read(t testing.TB, stdout io.Reader) {
	lines := bufio.NewScanner(stdout)
	for lines.Buffer(nil, 10<<20); lines.Scan(); {
		var message mcpMessage
		if err := json.Unmarshal(lines.Bytes(), &message); err != nil || message.JSONRPC != "2.0" {
			t.Errorf("standard output has %.200q", lines.Bytes())
		}
		c.mu.Lock()
		if message.ID > 0 {
			c.replies[message.ID-1] <- message
		} else {
			c.notices = append(c.notices, message.Method)
		}
		c.mu.Unlock()
	}
}

// write leaves a broken pipe to show as a missing reply.
func (c *mcpClient) write(line string) { _, _ = fmt.Fprintln(c.stdin, line) }

func (c *mcpClient) notify(method string, params object) {
	c.write(jsonOf(object{"jsonrpc": "2.0", "method": method, "params": params}))
}

func (c *mcpClient) send(method string, params object) (id int) {
	c.mu.Lock()
	c.replies = append(c.replies, make(chan mcpMessage, 1))
	id = len(c.replies)
	c.mu.Unlock()
	c.write(jsonOf(object{"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
	return id
}

func (c *mcpClient) await(t testing.TB, id int) mcpMessage {
	t.Helper()
	c.mu.Lock()
	reply := c.replies[id-1]
	c.mu.Unlock()
	select {
	case message := <-reply:
		return message
	case <-time.After(testenv.Patience):
		t.Fatalf("no reply to request %d", id)
		return mcpMessage{}
	}
}

func (c *mcpClient) answered(id int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.replies[id-1]) > 0
}

func (c *mcpClient) heard(method string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Contains(c.notices, method)
}

func (c *mcpClient) begin(tool string, arguments object) (id int) {
	return c.send("tools/call", object{"name": tool, "arguments": arguments})
}

type toolResult struct {
	Content           []struct{ Text string }
	StructuredContent object
	IsError           bool
}

func (c *mcpClient) result(t testing.TB, id int) (result toolResult) {
	t.Helper()
	message := c.await(t, id)
	if err := json.Unmarshal(message.Result, &result); err != nil || len(result.Content) != 1 {
		t.Fatalf("the result is %.500s, and the error %v", message.Result, message.Error)
	}
	return result
}

// plain returns the result of one of the two tools that never set isError.
func (c *mcpClient) plain(t testing.TB, id int) string {
	t.Helper()
	result := c.result(t, id)
	if result.IsError {
		t.Errorf("isError is set on %q", result.Content[0].Text)
	}
	return result.Content[0].Text
}

func (c *mcpClient) markdown(t testing.TB, arguments object) string {
	t.Helper()
	return c.plain(t, c.begin("fetch_url_as_markdown", arguments))
}

func (c *mcpClient) fetch(t testing.TB, arguments object) object {
	t.Helper()
	return objectOf(t, c.plain(t, c.begin("fetch_url", arguments)))
}

// own calls one of our own tools, and checks what holds for all of their results.
func (c *mcpClient) own(t testing.TB, tool string, arguments object) object {
	t.Helper()
	result := c.result(t, c.begin(tool, arguments))
	text := result.Content[0].Text
	out := objectOf(t, text)
	switch {
	case result.IsError != (out["error"] != nil):
		t.Errorf("isError is %t on %.500s", result.IsError, text)
	case !result.IsError && jsonOf(result.StructuredContent) != jsonOf(out):
		t.Errorf("the structure differs from the text %.500s", text)
	case len(text) > 20_000:
		t.Errorf("%s answered with %d bytes", tool, len(text))
	}
	return out
}
