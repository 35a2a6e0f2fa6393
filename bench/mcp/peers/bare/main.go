// Command bare is the floor: it reads each request and sends a fixed reply.
package main

import (
	"bufio"
	"bytes"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/madoguchi-mcp/madoguchi/bench/mcp/workload"
)

// result satisfies the checks of initialize and of a call alike.
const result = `,"result":{"serverInfo":{},"structuredContent":{"greeting":"Hello, 山田","total":360,"including_tax":2178}}}` + "\n"

func main() {
	listen, _ := workload.Flags()
	if listen == "" {
		serveStdio()
		return
	}
	log.Fatal(http.ListenAndServe(listen, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"jsonrpc":"2.0","id":1`+result)
	})))
}

// serveStdio relies on the harness, which puts a request's id right before its method.
func serveStdio() {
	var reply []byte
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if start, _, _ := bytes.Cut(lines.Bytes(), []byte(`,"method"`)); bytes.Contains(start, []byte(`"id"`)) {
			reply = append(append(reply[:0], start...), result...)
			_, _ = os.Stdout.Write(reply)
		}
	}
}
