package store

import "context"

// A Part is the data that one feature keeps in the store. The feature owns its
// tables and its SQL; these methods are what the store must be able to ask of it.
//
// A Part needs no config, because its rows outlive the lines of the config that
// made them. A method with nothing to do returns zero values, and says why.
type Part interface {
	// Clean deletes what is past its time. It runs hourly, outside any
	// transaction, and may run in two processes at once.
	Clean(ctx context.Context, s *Store) error

	// Erase removes the personal data of one person, and returns the names of the
	// records that held some, such as receipts. who is a record's name, a phone
	// number or a mail address, in its stored spelling. All parts erase in one
	// transaction, in the order of Options.Parts.
	Erase(ctx context.Context, s *Store, by Actor, who string) (erased []string, err error)

	// HasRecords reports whether s holds something that a restore must not
	// replace unless the owner asks for that.
	HasRecords(ctx context.Context, s *Store) (bool, error)

	// CarryOver writes into backup what a restore must not undo, such as the
	// erasures made in live since. backup is a scratch copy, brought up to date,
	// which then replaces live. ctx is inside a transaction of each.
	CarryOver(ctx context.Context, live, backup *Store) error
}

// Upkeep is work that cannot always wait for the next hourly cleaning.
type Upkeep interface {
	// CleanDue reports whether Clean must run now. It is asked every second, and
	// after every CGI request, so it should be one indexed query.
	CleanDue(ctx context.Context, s *Store) (bool, error)
	Clean(ctx context.Context, s *Store) error
}

// A PunctualPart is a Part whose Clean also runs whenever it is due.
type PunctualPart interface {
	Part
	Upkeep
}

// Erase has every part remove the personal data of one person, all or nothing,
// and returns the names of the records that held some. See [Part].
func (s *Store) Erase(ctx context.Context, by Actor, who string) (erased []string, err error) {
	err = s.Transact(ctx, func(ctx context.Context) error {
		for _, part := range s.opts.Parts {
			names, err := part.Erase(ctx, s, by, who)
			if err != nil {
				return err
			}
			erased = append(erased, names...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return erased, s.EmptyLog(ctx)
}

// EmptyLog removes the earlier versions of pages from SQLite's write-ahead log.
// Call it after erasing personal data. Within a transaction it does nothing.
func (s *Store) EmptyLog(ctx context.Context) error {
	db, err := s.open(ctx)
	if err != nil || s.opts.URL != "" || s.transaction(ctx) != nil {
		return err
	}
	_, err = db.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(truncate)`)
	return s.failure(err)
}

// hasRecords reports whether any part has records.
func (s *Store) hasRecords(ctx context.Context) (bool, error) {
	for _, part := range s.opts.Parts {
		if has, err := part.HasRecords(ctx, s); has || err != nil {
			return has, err
		}
	}
	return false, nil
}

// overdueUpkeep returns the parts and the handlers' upkeep that must run now.
func (s *Store) overdueUpkeep(ctx context.Context) (overdue []Upkeep, err error) {
	var all []Upkeep
	for _, part := range s.opts.Parts {
		if upkeep, ok := part.(PunctualPart); ok {
			all = append(all, upkeep)
		}
	}
	for _, handler := range s.handlers.Range {
		if upkeep := handler.(JobHandler).Upkeep; upkeep != nil {
			all = append(all, upkeep)
		}
	}
	for _, upkeep := range all {
		due, err := upkeep.CleanDue(ctx, s)
		if err != nil {
			return nil, err
		}
		if due {
			overdue = append(overdue, upkeep)
		}
	}
	return overdue, nil
}

func cleanEach[T interface {
	Clean(context.Context, *Store) error
}](ctx context.Context, s *Store, all []T) error {
	for _, each := range all {
		if err := each.Clean(ctx, s); err != nil {
			return err
		}
	}
	return nil
}
