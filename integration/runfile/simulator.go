package runfile

import (
	"database/sql"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// simulatorKey starts the key, in the table run, of each simulator's description.
const simulatorKey = "simulator "

// NoteSimulator keeps the description of the simulator whose results carry hash.
func (f *File) NoteSimulator(hash, description string) error {
	return f.do(func() error {
		return f.commit(func(tx *sql.Tx) error { return insertSimulators(tx, map[string]string{hash: description}) })
	})
}

func insertSimulators(tx *sql.Tx, descriptions map[string]string) error {
	for hash, description := range descriptions {
		if _, err := tx.Exec(`INSERT OR REPLACE INTO run (key, value) VALUES (?, ?)`, simulatorKey+validText(hash), validText(description)); err != nil {
			return err
		}
	}
	return nil
}

// CurrentSimulator returns the hash of the simulator that all of the run's evaluations stand for, whatever
// way they came. If the run names none, it is that of the latest one that does, or else empty.
func (r Run) CurrentSimulator() string {
	hash := r.Simulator
	for i := len(r.Solutions) - 1; hash == "" && i >= 0; i-- {
		hash = r.Solutions[i].Simulator
	}
	return hash
}

// OfItsSimulator reports whether a result that is set aside may join the run's evaluations.
// One that names no simulator may, as long as the run has had no other.
func (r Run) OfItsSimulator(s moea.Solution) bool {
	if s.Simulator == "" {
		return !slices.ContainsFunc(r.Aside, func(a moea.Aside) bool { return a.Reason == moea.Superseded })
	}
	return s.Simulator == r.CurrentSimulator() || slices.ContainsFunc(r.Solutions, func(own moea.Solution) bool { return own.Simulator == s.Simulator })
}

// adoptSimulator makes hash the run's simulator, and that of every evaluation.
func adoptSimulator(tx *sql.Tx, hash string) error {
	if hash = validText(hash); hash == "" {
		return nil
	}
	if _, err := tx.Exec(`INSERT OR REPLACE INTO run (key, value) VALUES ('simulator', ?)`, hash); err != nil {
		return err
	}
	_, err := tx.Exec(`UPDATE evaluations SET simulator = ?1 WHERE simulator != ?1`, hash)
	return err
}

func selectSimulators(tx *sql.Tx) (map[string]string, error) {
	rows, err := tx.Query(`SELECT substr(key, ?), value FROM run WHERE key GLOB ?`, len(simulatorKey)+1, simulatorKey+"*")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var descriptions map[string]string
	for rows.Next() {
		var hash, description string
		if err := rows.Scan(&hash, &description); err != nil {
			return nil, err
		}
		if descriptions == nil {
			descriptions = map[string]string{}
		}
		descriptions[hash] = description
	}
	return descriptions, rows.Err()
}
