export const SCHEMA_VERSION = 1;

const TABLES = `CREATE SCHEMA shio;

CREATE TABLE shio.schema_version (version integer PRIMARY KEY);
INSERT INTO shio.schema_version VALUES (${SCHEMA_VERSION});

-- A writer locks its ledger's row for the length of a transaction.
CREATE TABLE shio.ledgers (
  name text COLLATE "C" PRIMARY KEY,
  started timestamptz NOT NULL DEFAULT now()
);

-- "batch" is drawn for each transaction, so that a writer which lost its connection can tell whether it committed.
CREATE TABLE shio.entries (
  position bigint NOT NULL,
  batch uuid NOT NULL,
  ledger text COLLATE "C" NOT NULL,
  decision text COLLATE "C",
  line text NOT NULL,
  PRIMARY KEY (ledger, position)
);
-- It leaves out "ledger", so that a planner which takes a ledger for empty never reads the chain through it.
CREATE INDEX ON shio.entries (decision);

-- Records and kept sources, as exact bytes. Of the rows with one name, the highest "position" is the file.
CREATE TABLE shio.files (
  position bigint NOT NULL,
  ledger text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  content bytea NOT NULL,
  PRIMARY KEY (ledger, name, position)
);

CREATE TABLE shio.vaults (LIKE shio.files INCLUDING ALL);

DO $$ BEGIN
  ALTER TABLE shio.files ALTER content SET COMPRESSION lz4;
  ALTER TABLE shio.vaults ALTER content SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;`;

const VIEWS = String.raw`-- jsonb has no room for a NUL or half a surrogate pair, so the views show U+FFFD for them.
CREATE FUNCTION shio.body_of(content bytea) RETURNS jsonb LANGUAGE sql STABLE PARALLEL SAFE
RETURN regexp_replace(
  replace(ltrim(convert_from(content, 'UTF8'), chr(65279)), repeat(chr(92), 2), chr(92) || 'u005c'),
  E'\\\\u(0000|d[89a-f]..)', E'\\\\ufffd', 'gi'
)::jsonb -> 'body';

CREATE VIEW shio.outcomes AS
SELECT ledger, entries.position, decision, file, body ->> 'agent' AS agent, (body ->> 'time')::timestamptz AS time,
  body ->> 'actor' AS actor, body ->> 'jurisdiction' AS jurisdiction, body -> 'program' ->> 'sha256' AS program,
  body ->> 'status' AS status, body -> 'outcome' AS outcome, body -> 'reasons' AS reasons, body -> 'checks' AS checks
FROM shio.entries, substring(line FROM '"file": *"([^"]+)"') AS file, LATERAL (
  SELECT shio.body_of(content) AS body FROM shio.files
  WHERE files.ledger = entries.ledger AND name = file COLLATE "C" ORDER BY files.position DESC LIMIT 1
) AS record;

CREATE VIEW shio.check_results AS
SELECT ledger, position, decision, time, result.*
FROM shio.outcomes, jsonb_to_recordset(checks)
  AS result (agent text, kind text, name text, key jsonb, code text, passed boolean, skipped boolean, undetermined boolean);`;

const ROLES = `-- Roles belong to the whole server, so each is named after its database: bank_shio_append has no rights in staging.
DO $$ DECLARE
  read text := current_database() || '_shio_read';
  read_vaults text := current_database() || '_shio_read_vaults';
  append text := current_database() || '_shio_append';
  erase text := current_database() || '_shio_erase';
  everyone text := format('%I, %I, %I, %I', read, read_vaults, append, erase);
  writers text := format('%I, %I', append, erase);
  role text;
BEGIN
  IF read_vaults::name::text <> read_vaults THEN
    RAISE 'the name of this database is too long to begin the names of its roles: use at most 46 bytes';
  END IF;
  FOREACH role IN ARRAY ARRAY[read, read_vaults, append, erase] LOOP
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = role) THEN EXECUTE format('CREATE ROLE %I NOLOGIN', role); END IF;
  END LOOP;

  EXECUTE 'GRANT USAGE ON SCHEMA shio TO ' || everyone;
  EXECUTE 'GRANT SELECT ON shio.schema_version, shio.ledgers, shio.entries, shio.files TO ' || everyone;
  EXECUTE 'GRANT SELECT ON shio.outcomes, shio.check_results TO ' || everyone;
  EXECUTE format('GRANT SELECT (ledger, name) ON shio.vaults TO %I', read);
  EXECUTE format('GRANT SELECT ON shio.vaults TO %I, %s', read_vaults, writers);
  EXECUTE 'GRANT INSERT ON shio.ledgers, shio.entries, shio.files, shio.vaults TO ' || writers;
  -- Locking a row takes the right to update one of its columns.
  EXECUTE 'GRANT UPDATE (started) ON shio.ledgers TO ' || writers;
  EXECUTE format('GRANT DELETE ON shio.files, shio.vaults TO %I', erase);
END $$;`;

/** Creates the tables, views and roles. Run it in one transaction. */
export const SCHEMA_SQL = [TABLES, VIEWS, ROLES].join("\n\n");
