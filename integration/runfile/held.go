package runfile

import (
	"database/sql"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// enoughText is how many bytes of results are worth a commit before their time is up.
const enoughText = 1 << 20

// DeferCheckpoints lets a checkpoint that follows quick results share their
// commit, so that a design whose result comes in time is written once, not twice.
//
// A kill may then forget the designs since the last commit, which a resumed run
// proposes again. So it suits only evaluations that end with this process: not
// those of a cluster or a person. A result is never committed before its checkpoint.
func (f *File) DeferCheckpoints() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.deferring = true
}

// hold keeps a checkpoint for the next commit.
func (f *File) hold(checkpoint moea.Checkpoint) error {
	// Now is the cheapest time to commit, since the last checkpoint's trials have their results.
	if f.codec.held() >= enoughText {
		if err := f.commit(nil); err != nil {
			return err
		}
	}
	if err := f.held.replace(checkpoint, f.codec.design); err != nil {
		return err
	}
	f.commitSoon()
	return nil
}

// A heldCheckpoint awaits a commit. It is a copy, since the caller may change its own.
type heldCheckpoint struct {
	moea.Checkpoint
	waiting bool
	values  []float64 // the storage of the designs
}

// replace refuses a checkpoint that cannot be written, which would hold up every result.
func (h *heldCheckpoint) replace(checkpoint moea.Checkpoint, design layout) error {
	for _, t := range checkpoint.Pending {
		if err := design.check(t.X); err != nil {
			return fmt.Errorf("pending design %d: %w", t.ID, err)
		}
	}
	h.Pending, h.values = h.Pending[:0], slices.Grow(h.values[:0], len(checkpoint.Pending)*len(design))
	for _, t := range checkpoint.Pending {
		h.values = append(h.values, t.X...)
		t.X = h.values[len(h.values)-len(t.X):]
		h.Pending = append(h.Pending, t)
	}
	h.State, h.Weights, h.waiting = slices.Clone(checkpoint.State), slices.Clone(checkpoint.Weights), true
	return nil
}

// heldChange returns what stores the held checkpoint, if any, without the trials that have had a result since.
func (f *File) heldChange() (change, error) {
	h := &f.held
	if !h.waiting {
		return func(*sql.Tx) error { return nil }, nil
	}
	h.Pending = slices.DeleteFunc(h.Pending, func(t moea.Trial) bool { return f.recorded[t.ID] })
	pending, err := f.codec.encodePending(h.Pending)
	return func(tx *sql.Tx) error {
		if _, err := tx.Exec(`UPDATE checkpoint SET pending = ?, state = ?`, pending, h.State); err != nil {
			return err
		}
		return appendWeights(tx, h.Weights)
	}, err
}
