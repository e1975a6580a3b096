package runtime_test

import (
	"debug/elf"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

type origin struct {
	*httptest.Server
	connections atomic.Int64
}

func newOrigin(t *testing.T) *origin {
	routes := http.NewServeMux()
	routes.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) { must(w.Write(must(io.ReadAll(r.Body)))) })
	routes.HandleFunc("/show", func(w http.ResponseWriter, r *http.Request) {
		must(fmt.Fprint(w, r.Method, r.URL, r.Header["Authorization"], r.Header["Content-Type"]))
	})
	routes.HandleFunc("/chunks", func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Date"], w.Header()["Content-Type"] = nil, nil
		w.WriteHeader(http.StatusEarlyHints)
		for _, chunk := range []string{"one ", "two ", r.Header.Get("X-Word")} {
			must(io.WriteString(w, chunk))
			w.(http.Flusher).Flush()
		}
	})
	routes.HandleFunc("/raw", func(w http.ResponseWriter, r *http.Request) {
		connection, _, _ := w.(http.Hijacker).Hijack()
		must(io.WriteString(connection, r.FormValue("text")))
		_ = connection.Close()
	})
	routes.HandleFunc("/to/redirect", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.FormValue("url"))
		w.WriteHeader(http.StatusFound)
	})
	routes.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	routes.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })

	o := &origin{Server: httptest.NewUnstartedServer(routes)}
	o.Config.ErrorLog = log.New(io.Discard, "", 0)
	o.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			o.connections.Add(1)
		}
	}
	t.Cleanup(o.Close)
	return o
}

// trust returns the variable that makes a program accept the origin's certificate.
func (o *origin) trust(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "roots.pem")
	testenv.WriteFile(t, path, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: o.Certificate().Raw})))
	return "SAILFIN_TLS_CAFILE=" + path
}

func TestClient(t *testing.T) {
	t.Parallel()
	program := testenv.BuildFile(t, "testdata/client.sfn")
	plain, secure := newOrigin(t), newOrigin(t)
	plain.Start()
	secure.StartTLS()
	trusted := secure.trust(t)

	for name, o := range map[string]*origin{"http": plain, "https": secure} {
		t.Run(name+" over one connection", func(t *testing.T) {
			requests := "get URL/show?a=b#c\npost URL/echo\nget URL/chunks\njson URL/show\nraw URL/chunks\ndownload URL/to/redirect?url=/show\n"
			raw := base64.StdEncoding.EncodeToString([]byte("HTTP/1.1 200 OK\r\nContent-Length: 12\r\n\r\none two ahoy"))
			wantOutput(t, runWith(t, program, strings.ReplaceAll(requests, "URL", o.URL), trusted),
				"GET/show?a=b [] []\ntrue\none two \nPOST/show [Bearer secret] [application/json]\n"+raw+"\nsaved saved GET/show [] []\n")
			if count := o.connections.Load(); count != 1 {
				t.Errorf("it took %d connections", count)
			}
		})
	}

	get, raw := "get "+plain.URL, "get "+plain.URL+"/raw?text=HTTP/1.1+200+OK%0d%0a"
	for _, test := range []struct{ name, requests, variable, want string }{
		{"a body that ends with the connection", raw + "%0d%0awhole", "", "whole\n"},
		{"a kept connection that the server closed", raw + "Content-Length:1%0d%0a%0d%0aa\n" + get + "/chunks", "", "a\none two \n"},
		{"a short body", raw + "Content-Length:9%0d%0a%0d%0aabc", "", "closed before the end"},
		{"a short chunked body", raw + "Transfer-Encoding:chunked%0d%0a%0d%0a1%0d%0aa%0d%0a", "", "closed before the end"},
		{"another protocol", get + "/raw?text=SSH%0d%0a%0d%0a", "", "not HTTP/1.1"},
		{"a silent server", get + "/silent", "SAILFIN_NET_TIMEOUT_MS=100", "timed out"},
		{"a redirect loop", get + "/loop", "", "more than 10 redirects"},
		{"a failed download", "download " + plain.URL + "/missing", "", "saved  \nwarning: cannot download"},
		{"a line break in a header", "split " + plain.URL + "/show", "", "on one line"},
		{"a space in a URL", get + "/a b", "", "may not hold spaces"},
		{"another scheme", "get file:///", "", "must start with http"},
		{"an unknown issuer", "get " + secure.URL, "", "[the certificate of 127.0.0.1 is refused: self"},
		{"another host's certificate", "get " + strings.Replace(secure.URL, "127.0.0.1", "localhost", 1), trusted, "hostname mismatch"},
		{"a missing file of roots", "get " + secure.URL, trusted + ".gone", "cannot load SAILFIN_TLS_CAFILE"},
		{"https to a plain server", "get https" + plain.URL[4:], "", "TLS: "},
		{"a redirect from https to http", "get " + secure.URL + "/to/redirect?url=" + plain.URL, trusted, "from https to http"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result := runWith(t, program, test.requests, strings.Fields(test.variable)...)
			wantIn(t, result.Stdout+result.Stderr, test.want)
		})
	}

	t.Run("OpenSSL is not needed to start", func(t *testing.T) {
		executable := must(elf.Open(program))
		defer func() { _ = executable.Close() }()
		if libraries := fmt.Sprint(must(executable.ImportedLibraries())); strings.Contains(libraries, "ssl") {
			t.Errorf("the program needs %s", libraries)
		}
	})
}
