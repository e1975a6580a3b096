package runtime_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

type server struct {
	address string
	pid     int
	log     string // the file that holds its standard error
}

// startServer runs a program until the test ends, and waits for it to print its address.
func startServer(t *testing.T, program string, variables ...string) server {
	t.Helper()
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))
	command := testenv.Command(t, program)
	command.Stderr, command.Env = log, append(command.Environ(), variables...)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait(); _ = log.Close() }()
	for {
		first, _, whole := strings.Cut(string(must(os.ReadFile(log.Name()))), "\n")
		if address, listening := strings.CutPrefix(first, "listening on http://"); whole && listening {
			return server{address, command.Process.Pid, log.Name()}
		}
		select {
		case err := <-ended:
			t.Fatalf("the server ended (%v): %s", err, first)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s server) dial(t *testing.T, text string) net.Conn {
	t.Helper()
	connection := must(net.Dial("tcp", s.address))
	t.Cleanup(func() { _ = connection.Close() })
	must(io.WriteString(connection, text))
	return connection
}

// exchange sends raw text and returns all that the server says before it closes the connection.
func (s server) exchange(text string) string {
	connection := must(net.Dial("tcp", s.address))
	defer func() { _ = connection.Close() }()
	must(io.WriteString(connection, text))
	return string(must(io.ReadAll(connection)))
}

func (s server) residentKB() int {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid)))
	return must(strconv.Atoi(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1])))
}

// fetch returns a response's body, and the length that its head gave.
func (s server) fetch(client *http.Client, method, path string, body io.Reader) (string, int64) {
	response, err := client.Do(must(http.NewRequest(method, "http://"+s.address+path, body)))
	if err != nil {
		panic(err)
	}
	defer func() { _ = response.Body.Close() }()
	return string(must(io.ReadAll(response.Body))), response.ContentLength
}

func randomBytes(count int) []byte {
	data := make([]byte, count)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	return data
}

const closingGet = "GET / HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n"

func TestServer(t *testing.T) {
	t.Parallel()
	program := testenv.BuildFile(t, "testdata/server.sfn")
	s := startServer(t, program)

	t.Run("binds to loopback unless told otherwise", func(t *testing.T) {
		wantIn(t, s.address, "127.0.0.1:")
		other := startServer(t, program, "SAILFIN_BIND=127.0.0.2")
		wantIn(t, other.address+other.exchange(closingGet), "127.0.0.2:", "echo:")
	})
	t.Run("Go's client", func(t *testing.T) { testGoClient(t, s) })
	t.Run("curl", func(t *testing.T) {
		data := randomBytes(2 << 20)
		url := "http://" + s.address
		curl := testenv.Command(t, testenv.Tool(t, "curl"), "-sS", "--noproxy", "*", "-H", "Transfer-Encoding: chunked",
			"--data-binary", "@-", "-w", "|%{num_connects}", url, url)
		curl.Stdin = bytes.NewReader(data)
		if result := testenv.Capture(t, curl); result.Stdout != fmt.Sprintf("echo:%s|1echo:%[1]s|0", data) {
			t.Errorf("got %d bytes and %q", len(result.Stdout), result.Stderr)
		}
	})
	t.Run("raw requests", func(t *testing.T) { testRawRequests(t, s) })
	t.Run("a short response ends the connection with an error", func(t *testing.T) {
		if got := s.exchange("GET /short HTTP/1.1\r\n\r\n"); !strings.HasSuffix(got, "Content-Length: 10\r\n\r\nabc") {
			t.Errorf("got %q", got)
		}
		wantIn(t, string(must(os.ReadFile(s.log))), "3 bytes of body but a Content-Length of 10")
	})
	t.Run("stalled clients block nobody", func(t *testing.T) {
		single := startServer(t, program, "SAILFIN_THREADS=1", "SAILFIN_NET_TIMEOUT_MS=600000")
		stalls := []string{"", "GET / HT", "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nabc", "GET / HTTP/1.1\r\n\r\n"}
		for i := range 200 {
			single.dial(t, stalls[i%len(stalls)])
		}
		wantIn(t, single.exchange(closingGet), "echo:")
	})
	t.Run("silent and trickling clients are dropped", func(t *testing.T) {
		hasty := startServer(t, program, "SAILFIN_NET_TIMEOUT_MS=100")
		if said := hasty.exchange(""); said != "" {
			t.Errorf("a silent client was told %q", said)
		}
		trickle := hasty.dial(t, "GET / HTTP/1.1\r\nName: ")
		for sent := 0; ; sent++ {
			if _, err := io.WriteString(trickle, "x"); err != nil {
				break
			} else if sent > 3000 {
				t.Fatal("a head may take for ever")
			}
			time.Sleep(10 * time.Millisecond)
		}
	})
	t.Run("memory is flat over 100,000 connections", func(t *testing.T) { testFlatMemory(t, startServer(t, program)) })
}

func testGoClient(t *testing.T, s server) {
	dials := 0
	client := http.Client{Transport: &http.Transport{Dial: func(network, address string) (net.Conn, error) {
		dials++
		return net.Dial(network, address)
	}}}
	defer client.CloseIdleConnections()
	data := randomBytes(300_000)
	for _, body := range []io.Reader{bytes.NewReader(data), bufio.NewReader(bytes.NewReader(data))} { // sized, then chunked
		if got, _ := s.fetch(&client, "POST", "/", body); got != "echo:"+string(data) {
			t.Errorf("%T: got %d bytes", body, len(got))
		}
	}
	_, length := s.fetch(&client, "HEAD", "/", nil)
	if got, _ := s.fetch(&client, "GET", "/chunked", nil); got != "abc" || length != 5 || dials != 1 {
		t.Errorf("got %q, a length of %d and %d connections", got, length, dials)
	}
}

func testRawRequests(t *testing.T, s server) {
	const post, chunked = "POST / HTTP/1.1\r\n", "Transfer-Encoding: chunked\r\n"
	for request, want := range map[string]string{
		post + "Content-Length: 1\r\n\r\na" + closingGet:                          `^HTTP/1.1 200.*echo:aHTTP/1.1 200.*echo:$`,
		post + chunked + "\r\n1;x=y\r\na\r\n0\r\nTrailer: t\r\n\r\n" + closingGet: `echo:aHTTP.*echo:$`,
		post + "Expect: 100-continue\r\nConnection: close\r\n\r\n":                `^HTTP/1.1 100 .*HTTP/1.1 200`,
		"GET / HTTP/1.0\n\n":                         `echo:$`,
		"GET / HTTP/1.0\nConnection: keep-alive\n\n": `echo:$`,
		"GET /unframed HTTP/1.1\r\n\r\n":             `abc$`,
		"GET /throw HTTP/1.1\r\n\r\n":                `^HTTP/1.1 500`,
		"GET /long HTTP/1.1\r\n\r\n":                 `^HTTP/1.1 500`,
		"GET /headless HTTP/1.1\r\n\r\n":             `^HTTP/1.1 500`,
		"GET / HTTP/2.0\r\n\r\n":                     `^HTTP/1.1 505`,
		"hello\r\n\r\n":                              `^HTTP/1.1 400`,

		post + "Name : value\r\n\r\n":                             `^HTTP/1.1 400`,
		post + "Content-Length: -1\r\n\r\n":                       `^HTTP/1.1 400`,
		post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab": `^HTTP/1.1 400`,
		post + chunked + "Content-Length: 5\r\n\r\n0\r\n\r\n":     `^HTTP/1.1 400`,
		post + chunked + "\r\n1\r\nab\r\n0\r\n\r\n":               `^HTTP/1.1 400`,
		post + "Transfer-Encoding: gzip\r\n\r\n":                  `^HTTP/1.1 501`,
		post + "Content-Length: 16777217\r\n\r\n":                 `^HTTP/1.1 413`,
		post + chunked + "\r\n1000001\r\n":                        `^HTTP/1.1 413`,
		post + "Name: " + strings.Repeat("x", 70_000):             `^HTTP/1.1 431`,
		post + strings.Repeat("Name: value\r\n", 6000) + "\r\n":   `^HTTP/1.1 431`,
	} {
		if got := s.exchange(request); !regexp.MustCompile("(?s)" + want).MatchString(got) {
			t.Errorf("%.80q: got %q, want %s", request, got, want)
		}
	}
	wantIn(t, string(must(os.ReadFile(s.log))), "the handler failed: no luck")
}

func testFlatMemory(t *testing.T, s server) {
	connect := func(count int) int {
		var clients sync.WaitGroup
		for range 4 {
			clients.Go(func() {
				for range count / 4 {
					if got := s.exchange(closingGet); !strings.HasSuffix(got, "echo:") {
						t.Errorf("got %q", got)
						return
					}
				}
			})
		}
		clients.Wait()
		return s.residentKB()
	}
	early, late := connect(10_000), connect(90_000)
	t.Logf("%d KiB after 10,000 connections, %d KiB after 100,000", early, late)
	if late-early > 1024 { // 12 bytes a connection
		t.Errorf("memory grew from %d to %d KiB", early, late)
	}
}

func TestPreludeServeTakesATextHandler(t *testing.T) {
	t.Parallel()
	s := startServer(t, testenv.Build(t, `
struct Config { port: int; }
fn handle(request: string) -> string { return substring(request, 9, 17); }
fn main() ![io, net] { serve(handle, Config { port: 0 }); }`))
	if got, _ := s.fetch(http.DefaultClient, "GET", "/sea", nil); got != "HTTP/1.1" {
		t.Errorf("got %q", got)
	}

	_, port, _ := strings.Cut(s.address, ":")
	taken := testenv.Run(t, `
fn main() ![io, net] {
    try { serve(fn (n: int) -> int { return n; }); } catch (error) { print.err(error); }
    serve(fn (request: OwnedBuf) -> OwnedBuf { return request; }, `+port+`);
}`)
	wantIn(t, taken.Stderr, "serve needs a fn (string) -> string", "cannot listen on "+s.address)
}

func TestAServerTaskDoesNotKeepTheProgramAlive(t *testing.T) {
	t.Parallel()
	result := testenv.Run(t, `fn main() ![io, net] { spawn fn () -> void { serve(fn (request: string) -> string { return ""; }, 0); }; }`)
	if result.Exit != 0 || !strings.HasPrefix(result.Stderr, "listening on") {
		t.Errorf("got %+v", result)
	}
}
