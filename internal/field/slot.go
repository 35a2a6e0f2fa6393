package field

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/booking"
)

// slotType only reads the time. Whether it is free is for its schedule to say.
func slotType() Type {
	return Type{
		Name: "slot", JSON: madoguchi.String, Keys: []string{"schedule"}, FormOnly: true, Varies: true,
		declare: func(f *Field, arg *madoguchi.Field) string {
			arg.MinLength, arg.MaxLength, arg.Normalize = 1, 60, infallible(oneLine)
			arg.Check = func(_ context.Context, text string) error {
				_, err := booking.ParseStart(text, today())
				return f.translate(err)
			}
			return "A free time from find_" + f.Schedule + "_times, as YYYY-MM-DD HH:MM in Japan."
		},
		resolve: func(_ context.Context, f *Field, argument any) (Value, error) {
			start, err := booking.ParseStart(textOf(argument), today())
			if err != nil {
				return Value{}, madoguchi.Errorf(madoguchi.Invalid, "%s", f.translate(err))
			}
			return Value{Text: start.String()}, nil
		},
		cell: func(value string) (string, bool) { return value, true },
	}
}
