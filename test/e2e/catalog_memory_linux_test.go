package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The cap lets a server run, but no process load the dictionary.
func TestATableThatDoesNotFitLeavesTheLastOneServing(t *testing.T) {
	bothWays(t, func(t *testing.T, start func(*shop) *endpoint) {
		s := newShop(t, visitConfig+priceListConfig)
		s.writeSettled("prices.csv", priceList(100))
		s.run("call", "get_models", "id=Monkey")
		s.write("capped", fmt.Sprintf("#!/bin/sh\nulimit -d 150000\nexec %s \"$@\"\n", staticBinary))
		must(t, os.Chmod(s.path("capped"), 0o700))
		s.program = s.path("capped")

		s.writeSettled("prices.csv", priceList(200))
		e := start(s)
		holds(t, e.awaitItem("models", "Monkey", "could not be read"), `"price":100`)
		eventually(t, "the cause in the log", func() bool {
			e.call("get_models", `{"id":"Monkey"}`)
			return strings.Contains(e.log.String(), "more memory")
		})
		if _, err := e.submitVisit(1); err != nil {
			t.Error(err)
		}

		must(t, os.RemoveAll(s.path(".madoguchi/index")))
		e = start(s) // with no table at all
		holds(t, e.call("get_models", `{"id":"Monkey"}`).body, "cannot be read just now")
		if _, err := e.submitVisit(2); err != nil {
			t.Error(err)
		}
	})
}
