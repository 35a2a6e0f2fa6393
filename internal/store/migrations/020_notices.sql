-- +goose Up
-- What any feature has queued and the outbox has not delivered. A delivered notice is deleted.
CREATE TABLE notices (
    id         TEXT PRIMARY KEY,
    kind       TEXT NOT NULL,
    ref        TEXT NOT NULL,
    data       TEXT NOT NULL,
    list       TEXT NOT NULL,   -- of targets
    target     TEXT NOT NULL,
    place      BIGINT NOT NULL, -- of the target in the list
    state      TEXT NOT NULL,
    job        TEXT NOT NULL,   -- the reference of the one job that may send it
    created_at BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    not_before BIGINT,
    attempts   BIGINT NOT NULL,
    last_error TEXT NOT NULL
);
CREATE INDEX notices_by_ref ON notices (ref);
CREATE INDEX notices_by_job ON notices (job);
CREATE INDEX notices_by_state ON notices (state, target, changed_at);

-- The queued jobs refer to notifications by id.
INSERT INTO notices (id, kind, ref, data, list, target, place, state, job, created_at, changed_at, attempts, last_error)
SELECT id,
    CASE WHEN digest = '' THEN 'request' ELSE 'digest' END,
    CASE WHEN digest = '' THEN receipt ELSE form || ' ' || digest END,
    CASE WHEN fills_cap = 0 THEN '' ELSE 'last' END,
    form, target, place,
    CASE WHEN attempts < 200 THEN 'queued' ELSE 'gave up' END,
    id, created_at, created_at, attempts, last_error
FROM notifications;
DROP TABLE notifications;
