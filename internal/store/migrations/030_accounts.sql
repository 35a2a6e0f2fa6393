-- +goose Up
-- A removed account is deleted; the audit trail remembers it.
CREATE TABLE staff_accounts (
    name         TEXT PRIMARY KEY,
    password     TEXT NOT NULL, -- a hash, or empty until an invitation is accepted
    password_set TEXT NOT NULL, -- a time that sorts as text
    grants       TEXT NOT NULL, -- scopes and claims, as JSON
    created_at   BIGINT NOT NULL
);

-- The console's one password becomes the owner's account.
INSERT INTO staff_accounts (name, password, password_set, grants, created_at)
SELECT 'owner', value, COALESCE((SELECT value FROM settings WHERE name = 'console password set at'), ''), '{"scopes":["*"]}', 0
FROM settings WHERE name = 'console password';
DELETE FROM settings WHERE name IN ('console password', 'console password set at');
ALTER TABLE console_sessions ADD COLUMN account TEXT NOT NULL DEFAULT 'owner';
ALTER TABLE console_invitations ADD COLUMN account TEXT NOT NULL DEFAULT 'owner';

-- One person's consent to one assistant.
CREATE TABLE staff_connections (
    id           TEXT PRIMARY KEY,
    account      TEXT NOT NULL,
    client_id    TEXT NOT NULL,
    client_name  TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    challenge    TEXT NOT NULL,
    resource     TEXT NOT NULL,
    scope        TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    renewed_at   BIGINT, -- NULL until the code is exchanged
    expires_at   BIGINT NOT NULL
);

CREATE TABLE staff_tokens (
    hash          TEXT PRIMARY KEY,
    connection_id TEXT NOT NULL,
    kind          TEXT NOT NULL,
    spent_at      BIGINT,
    expires_at    BIGINT NOT NULL
);
CREATE INDEX staff_tokens_by_connection ON staff_tokens (connection_id, kind);

-- The last good copy of what a client publishes about itself.
CREATE TABLE client_documents (
    url        TEXT PRIMARY KEY,
    content    BYTEA NOT NULL,
    fetched_at BIGINT NOT NULL
);
