-- +goose Up
-- What each source has sent to each form today. A source is a keyed hash, which changes daily.
CREATE TABLE form_sources (
    form      TEXT NOT NULL,
    day       TEXT NOT NULL,
    source    TEXT NOT NULL,
    notified  BIGINT NOT NULL, -- requests that were notified singly
    hour_ends BIGINT NOT NULL,
    in_hour   BIGINT NOT NULL, -- requests in the hour before hour_ends
    PRIMARY KEY (form, day, source)
);
CREATE INDEX form_sources_notified ON form_sources (form, day, notified) WHERE notified > 0;
INSERT INTO form_sources SELECT form, day, '', requests, 0, 0 FROM form_days;
DROP TABLE form_days;

CREATE INDEX requests_by_digest ON requests (form, digest, created_at) WHERE digest IS NOT NULL;
