package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/migrations"
)

const oldestMajor = 14

// viewNames are our views in the schema public.
var viewNames = []string{"pages", "versions", "fetches", "jobs", "batches", "links"}

// Server describes the Postgres server and its database.
type Server struct {
	Major int
	Bytes uint64
}

// Server describes the server. It needs no schema.
func (db *DB) Server(ctx context.Context) (Server, error) {
	return One[Server](ctx, db.Reads, `SELECT current_setting('server_version_num')::integer / 10000, pg_database_size(current_database())`)
}

// CheckServer says why this user cannot keep a corpus in this database, and what to do about it. It changes nothing.
func (db *DB) CheckServer(ctx context.Context) error {
	version, err := db.storedVersion(ctx)
	if err != nil {
		return err
	}
	const viewsMigration = 4
	s, err := One[struct {
		Major                                 int
		Encoding, User, Database              string
		ReadOnly, MayAddSchema, MayAddToViews bool
		Taken                                 []string
	}](ctx, db.Reads, `
		SELECT current_setting('server_version_num')::integer / 10000, current_setting('server_encoding'),
		       quote_ident(current_user), quote_ident(current_database()), current_setting('transaction_read_only')::boolean,
		       has_database_privilege(current_database(), 'CREATE'),
		       coalesce(has_schema_privilege(to_regnamespace('public'), 'CREATE') AND has_schema_privilege(to_regnamespace('public'), 'USAGE'), false),
		       ARRAY(SELECT relname::text FROM pg_class WHERE relnamespace = to_regnamespace('public') AND relname = ANY ($1)
		             UNION SELECT typname FROM pg_type WHERE typnamespace = to_regnamespace('public') AND typname = ANY ($1)
		             UNION SELECT proname FROM pg_proc WHERE pronamespace = to_regnamespace('public') AND proname = 'search' AND proargtypes[0] = 'text'::regtype
		             ORDER BY 1)`, viewNames)
	switch {
	case err != nil:
		return err
	case s.Major < oldestMajor:
		return fmt.Errorf("this is Postgres %d; upgrade it to %d or later", s.Major, oldestMajor)
	case s.ReadOnly:
		return errors.New("the database is read-only; point --database-url at the primary server, and turn default_transaction_read_only off")
	case version == 0 && s.Encoding != "UTF8":
		return fmt.Errorf("the database's encoding is %s; make one with `createdb --encoding UTF8 --template template0`", s.Encoding)
	case version == 0 && !s.MayAddSchema:
		return fmt.Errorf("this user may not create the schema fetchmill; have the database's owner run: GRANT CREATE ON DATABASE %s TO %s", s.Database, s.User)
	case version < migrations.Latest && !s.MayAddToViews:
		return fmt.Errorf("this user may not create views in the schema public, or there is none; have its owner run: GRANT USAGE, CREATE ON SCHEMA public TO %s", s.User)
	case version < viewsMigration && len(s.Taken) > 0:
		return fmt.Errorf("the schema public already has %s, and fetchmill needs those names for its views; give fetchmill a database of its own",
			strings.Join(s.Taken, ", "))
	default:
		return nil
	}
}

// selectBlanketGrantees finds the roles, other than the owner, that may write to the view pages. That is of no use to anyone,
// so it shows a grant of everything to everyone, as some hosting services make for their public API.
const selectBlanketGrantees = `
	SELECT DISTINCT CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
	FROM pg_class, aclexplode(relacl)
	WHERE oid = 'public.pages'::regclass AND grantee <> relowner AND privilege_type = 'DELETE' ORDER BY 1`

// BlanketGrantees returns the roles that can read every page through a grant that was probably not meant for that.
func (db *DB) BlanketGrantees(ctx context.Context) (roles []string, err error) {
	err = db.Reads.QueryRow(ctx, `SELECT ARRAY(`+selectBlanketGrantees+`)`).Scan(&roles)
	return roles, err
}

// revokeBlanketGrants takes back what default privileges have just given such roles on a new schema.
func revokeBlanketGrants(ctx context.Context, conn *pgx.Conn) error {
	var roles *string // each is quoted as SQL needs it
	if err := conn.QueryRow(ctx, `SELECT string_agg(name, ', ') FROM (`+selectBlanketGrantees+`) AS roles (name)`).Scan(&roles); err != nil || roles == nil {
		return err
	}
	_, err := conn.Exec(ctx, fmt.Sprintf(`
		REVOKE ALL ON public.%[1]s FROM %[2]s;
		REVOKE ALL ON ALL TABLES IN SCHEMA fetchmill FROM %[2]s;
		REVOKE ALL ON SCHEMA fetchmill FROM %[2]s`, strings.Join(viewNames, ", public."), *roles))
	return err
}

// CorpusID tells this database from any other. A restored backup has the same.
func (db *DB) CorpusID(ctx context.Context) (id uuid.UUID, err error) {
	err = db.Reads.QueryRow(ctx, `SELECT id FROM fetchmill.corpus`).Scan(&id)
	return id, err
}
