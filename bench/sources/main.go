// Sources measures `madoguchi refresh` on a table from each kind of source: the
// first reading, a fetch that finds no change, and one that finds a new price.
// CPU is that of the command and its worker, and memory that of the larger one.
// The services are imitations in this process, so their time does not count.
package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/fetch/fetchtest"
)

const columns = ", id: 品番, name: 品名, show: [価格]"

// A source is the keys of a catalog, and a way to fill it.
type source struct {
	name, keys string
	fill       func(rows, firstPrice int) error
}

func main() { harness.Main(run) }

func run(b *harness.Bench) error {
	program, err := b.Build("cmd/madoguchi")
	if err != nil {
		return err
	}
	var sheet fetchtest.Sheet
	var shop fetchtest.Shop
	sheetServer, shopServer := httptest.NewServer(&sheet), httptest.NewServer(&shop)
	defer sheetServer.Close()
	defer shopServer.Close()
	file, book := filepath.Join(b.Temp, "goods.csv"), filepath.Join(b.Temp, "goods.xlsx")

	for _, s := range []source{
		{"csv", "file: " + file + columns, func(rows, price int) error {
			if err := os.WriteFile(file, []byte(table(rows, price)), 0o600); err != nil {
				return err
			}
			return os.Chtimes(file, time.Time{}, time.Now().Add(-time.Hour))
		}},
		{"xlsx", "file: " + book + columns, func(rows, price int) error {
			if err := saveWorkbook(book, rows, price); err != nil {
				return err
			}
			return os.Chtimes(book, time.Time{}, time.Now().Add(-time.Hour))
		}},
		{"url", "url: '" + sheetServer.URL + fetchtest.SheetLink + "'" + columns, func(rows, price int) error {
			sheet.Share(table(rows, price))
			return nil
		}},
		{"woocommerce", "woocommerce: '" + shopServer.URL + "/shop'", func(rows, price int) error {
			shop.Stock(products(rows, price)...)
			return nil
		}},
	} {
		for _, rows := range []int{b.Calls(10_000), b.Calls(100_000)} {
			if title := fmt.Sprintf("%s, %d rows", s.name, rows); b.Wants(title) {
				if err := measure(program, filepath.Join(b.Temp, title), s, rows); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func measure(program, dir string, s source, rows int) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "madoguchi.yaml"), []byte("catalogs: {goods: {"+s.keys+"}}"), 0o600); err != nil {
		return err
	}
	fmt.Printf("%-26s", filepath.Base(dir))
	var peak int64
	for _, step := range []struct {
		name  string
		price int
	}{{"first", 1000}, {"unchanged", 1000}, {"one new price", 1100}} {
		if err := s.fill(rows, step.price); err != nil {
			return err
		}
		cmd := exec.Command("sh", "-c", `"$0" refresh && "$0" call get_goods id=1`, program)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil || !strings.Contains(string(out), fmt.Sprintf(": %d", step.price)) {
			return fmt.Errorf("%s: %w\n%s", step.name, err, out)
		}
		state := cmd.ProcessState
		peak = max(peak, state.SysUsage().(*syscall.Rusage).Maxrss>>10)
		fmt.Printf("  %s: %.2f s", step.name, (state.UserTime() + state.SystemTime()).Seconds())
	}
	fmt.Printf("  peak: %d MiB\n", peak)
	return nil
}

func nameOf(i int) string {
	styles := []string{"折りたたみ", "木製", "ステンレス", "子供用", "業務用", "軽量", "屋外用"}
	kinds := []string{"机", "椅子", "本棚", "ベッド", "ソファ", "照明", "食器棚", "ワゴン", "鏡", "時計", "脚立"}
	return fmt.Sprintf("%s%s MK-%d", styles[i%len(styles)], kinds[i%len(kinds)], i)
}

func table(rows, firstPrice int) string {
	text := fmt.Appendf(nil, "品番,品名,価格\n1,%s,%d\n", nameOf(1), firstPrice)
	for i := 2; i <= rows; i++ {
		text = fmt.Appendf(text, "%d,%s,%d\n", i, nameOf(i), 1000+i)
	}
	return string(text)
}

func products(rows, firstPrice int) []fetchtest.Product {
	all := make([]fetchtest.Product, rows)
	for i := range all {
		all[i] = fetchtest.Product{ID: i + 1, Name: nameOf(i + 1), Yen: 1000 + i, Description: "<p>組み立て済みでお届けします。</p>"}
	}
	all[0].Yen = firstPrice
	return all
}
