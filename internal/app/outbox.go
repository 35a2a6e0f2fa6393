package app

import (
	"context"

	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
)

func (s *Site) addOutbox(context.Context) (err error) {
	if s.Outbox, err = outbox.New(s.Config, s.Store); err == nil {
		s.OnServe(s.Outbox.Serve)
	}
	return err
}
