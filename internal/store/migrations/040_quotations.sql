-- +goose Up
-- The PDF quotations that were issued. The recipient's name is not kept.
CREATE TABLE quotations (
    number      TEXT PRIMARY KEY,
    form        TEXT NOT NULL,
    issued_at   BIGINT NOT NULL,
    valid_until TEXT NOT NULL, -- the last day, as 2027-01-31
    quote       TEXT NOT NULL  -- JSON: the lines and totals
);
CREATE INDEX quotations_by_time ON quotations (issued_at);
