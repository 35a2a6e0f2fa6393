package e2e

import (
	"strings"
	"testing"
)

func TestSmokeOnABundleUnderApache(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/ai", ""} {
		host := startApache(t, stockApache)
		s := teaStall(t, teaForm+"    notify: [{mail: a@shop.example}]\npages: {privacy: privacy.md}\n"+teaChecks)
		s.write("privacy.md", "We keep little.\n")
		host.deploy(s, path)
		holds(t, s.run("smoke", host.url+path), "Errors: 0", "every setting is as here", "the data is as here", "the header arrives", "privacy: is served", "warning  cron: has not run")
		host.cron(host.root.read(host.find("*/private-*/cron.txt")))
		holds(t, s.run("smoke", host.url+path), "!cron")

		s.write("madoguchi.yaml", strings.Replace(s.read("madoguchi.yaml"), "a@shop", "b@shop", 1))
		holds(t, s.fails("smoke", host.url+path), "the server's settings are not the local ones", "Errors: 1,")
	}
}
