// Command owntool is madoguchi with one more tool, for the config in examples/bike-shop.
package main

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/host"
)

type question struct {
	Model string `json:"model" jsonschema:"A model's id or name."`
}

func main() { host.Main(host.Options{Setup: addTools}) }

func addTools(shop *host.Shop) error {
	tool := madoguchi.Tool{Name: "get_maker", Description: "Says who makes a motorcycle."}
	return madoguchi.AddTool(shop.Server, tool, func(ctx context.Context, q question) (string, error) {
		item, err := shop.Item(ctx, "models", q.Model)
		if err != nil {
			return "", err
		}
		return item.Rows[0]["メーカー"], nil
	})
}
