package order

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// addOption adds a charge that depends on the goods, or is made only once.
func (a *adder) addOption(c Charge) (err error) {
	isOnce := c.price.IsPercent || c.basis == byOrder || c.basis == notAnOption
	isSame := func(other Charge) bool {
		return other.Line.Item.Catalog == c.Line.Item.Catalog && other.Line.Item.ID == c.Line.Item.ID && other.Line.Variant == c.Line.Variant
	}
	switch {
	case isOnce && (c.Quantity > 1 || slices.ContainsFunc(a.Charges, isSame)):
		return bilingual.Error("%s applies once to an order. Give it once, with no quantity.",
			"%s は 1 回のご注文にひとつだけ付けられます。数量は指定しないでください。", c.Title)
	case len(a.goods) == 0 && (c.price.IsPercent || c.price.IsDiscount()):
		return bilingual.Error("%s goes with something else. Add what it applies to.", "%s は単独ではご注文いただけません。対象の品目を加えてください。", c.Title)
	case c.price.IsPercent:
		c.NeedsShop = c.basis == notAnOption && a.mayHoldOptions(c.Line.Item.Catalog)
		return a.addPercent(c)
	case c.basis == byPiece:
		c.Quantity, err = a.countPieces(c)
	case c.basis == byOther && !c.Line.quantityGiven:
		err = needsQuantity(c)
	case c.basis == byOther && c.price.IsDiscount():
		c.NeedsShop = true // nothing bounds how many of it are taken
	}
	if err == nil {
		err = a.multiply(&c)
	}
	a.Charges = append(a.Charges, c)
	return err
}

// mayHoldOptions reports whether the goods come both from a percentage's own
// catalog and from another. The former may then be options that the owner has not
// marked, so it is not known what the percentage is of.
func (a *adder) mayHoldOptions(catalog string) bool {
	own := 0
	for _, goods := range a.goods {
		if goods.Line.Item.Catalog == catalog {
			own++
		}
	}
	return own > 0 && own < len(a.goods)
}

// countPieces returns how many pieces an option is for: as many as were asked for,
// or else those of the only line of goods. Assistants send 1 for "yes", so 1 is
// taken at its word only if some line of goods is a single piece.
func (a *adder) countPieces(c Charge) (int64, error) {
	var all int64
	isKnown, hasSingle := true, false
	for _, goods := range a.goods {
		pieces := goods.Quantity * goods.Line.pieces
		all, isKnown, hasSingle = all+pieces, isKnown && pieces > 0, hasSingle || pieces == 1
	}
	isCounted := c.Quantity > 1 || c.Line.quantityGiven && (hasSingle || len(a.goods) == 0)
	switch {
	case isCounted && isKnown && len(a.goods) > 0 && c.Quantity > all:
		return 0, bilingual.Error("%s is for more pieces than the order has, which is %d.", "%s の数量が、ご注文の合計数（%d）を超えています。", c.Title, all)
	case isCounted && (isKnown || !c.price.IsDiscount()):
		return c.Quantity, nil
	case isKnown && len(a.goods) == 1:
		return all, nil
	}
	return 0, needsQuantity(c)
}

func needsQuantity(c Charge) error {
	return bilingual.Error("%s is priced by the unit (%s). Give how many it is for as its quantity.",
		"%s は数量に応じた料金（%s）です。対象の数を数量に指定してください。", c.Title, c.Line.Row.Per)
}
