package order

import (
	"net/netip"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
	"github.com/madoguchi-mcp/madoguchi/test/storetest"
)

func TestOneAddressCannotUseUpTheQuotations(t *testing.T) {
	db := storetest.SQLite(t)
	cfg, err := config.Parse("madoguchi.yaml", []byte(`
catalogs: {menu: {file: menu.csv, name: name, price: price}}
forms: {order: {fields: [items, name], total: {tax: add, quotation: 30d}}}
pdf: {issuer: {name: Shop}}`))
	db.OK(err)
	st := db.Open()
	out, err := outbox.New(cfg, st)
	db.OK(err)
	forms, err := form.New(cfg, st, out)
	db.OK(err)
	f := &totalledForm{Orders: &Orders{store: st, forms: forms}, entry: &cfg.Forms[0]}
	limits := madoguchi.Limits{Rate: madoguchi.Rate{Calls: 30, Per: time.Minute}}
	for _, address := range []string{"192.0.2.1", "192.0.2.2"} {
		taken := 0
		for range 25 {
			if f.takeShare(t.Context(), madoguchi.Caller{Address: netip.MustParseAddr(address)}, limits) == nil {
				taken++
			}
		}
		if taken != 20 {
			t.Errorf("%s had %d", address, taken)
		}
	}
}
