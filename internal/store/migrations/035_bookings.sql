-- +goose Up
-- The end of the time that a request has booked. Retention does not start before it.
ALTER TABLE requests ADD COLUMN keep_until BIGINT;

-- Bookings, and time that the owner has blocked. Nothing here is personal.
-- starts, ends and free_at are Unix minutes.
CREATE TABLE bookings (
    id         TEXT PRIMARY KEY, -- a booking's is the receipt of its request
    schedule   TEXT NOT NULL,
    starts     BIGINT NOT NULL,
    ends       BIGINT NOT NULL,
    free_at    BIGINT NOT NULL,  -- the end of its buffer
    staff      TEXT NOT NULL,
    asked_for  TEXT NOT NULL,    -- the staff whom the customer chose, if any
    party      BIGINT NOT NULL,  -- 0 for a block
    state      TEXT NOT NULL,
    version    BIGINT NOT NULL,
    changed_at BIGINT NOT NULL
);
CREATE INDEX bookings_by_start ON bookings (schedule, starts);
CREATE INDEX bookings_pending ON bookings (starts) WHERE state = 'pending';

-- Phone numbers and mail addresses that may not book.
CREATE TABLE blocked_contacts (
    contact TEXT PRIMARY KEY
);

-- The secret in the address of each schedule's iCalendar feed.
CREATE TABLE schedule_feeds (
    schedule TEXT PRIMARY KEY,
    secret   TEXT NOT NULL
);
