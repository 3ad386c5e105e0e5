package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// roomShare has a new stream take at most one part in so many of the server's free room.
	roomShare = 4
	// leastBytes is the size of the smallest stream worth having.
	leastBytes = 4 << 10
	// markSuffix ends the key of an empty message which says that someone may be at work on the rest of the key.
	markSuffix = "_mark"
	// replicaPause separates attempts to learn whether the replicas of a stream have taken a message.
	replicaPause = 10 * time.Millisecond
)

// A shelf is a stream with at most one message for each key.
type shelf struct {
	*link
	stream jetstream.Stream
	kind   string
}

func (l *link) shelf(ctx context.Context, kind string) (shelf, error) {
	stream, err := l.js.Stream(ctx, l.streamName(kind))
	return shelf{l, stream, kind}, err
}

// createShelf makes a stream of up to maxBytes that, when full, refuses new messages and keeps the old.
func (l *link) createShelf(ctx context.Context, kind string, retention jetstream.RetentionPolicy, maxBytes int64) error {
	// A stream that exists is left as it is: its owner may have given it replicas or more room.
	if _, err := l.shelf(ctx, kind); !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	config := jetstream.StreamConfig{
		Name: l.streamName(kind), Subjects: []string{l.subject(kind, "*")},
		Retention: retention, Storage: jetstream.FileStorage, Discard: jetstream.DiscardNew,
	}
	// A server reserves MaxBytes, and tells a client its account's limits but not its own, so the room is found by trial.
	for config.MaxBytes = roomShare * maxBytes; ; config.MaxBytes /= 2 {
		switch _, err := l.js.CreateStream(ctx, config); {
		case err == nil:
			config.MaxBytes /= roomShare
			_, err = l.js.UpdateStream(ctx, config)
			return err
		case errors.Is(err, jetstream.ErrStreamNameAlreadyInUse):
			return nil
		case !refused(err) || config.MaxBytes <= roomShare*leastBytes:
			return fmt.Errorf("cannot create the stream %s: %w", config.Name, err)
		}
	}
}

// refused reports whether the server answered with an error, so that the request surely had no effect.
func refused(err error) bool {
	_, ok := errors.AsType[*jetstream.APIError](err)
	return ok
}

// get returns nil if the key has no message.
func (s shelf) get(ctx context.Context, key string) (*jetstream.RawStreamMsg, error) {
	message, err := s.stream.GetLastMsgForSubject(ctx, s.subject(s.kind, key))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, nil
	}
	return message, err
}

// put does nothing if the key has a message. Unlike a message ID, that holds for any length of time.
func (s shelf) put(ctx context.Context, key string, data []byte) (added bool, err error) {
	for deadline := time.Now().Add(answerWait); time.Now().Before(deadline); time.Sleep(replicaPause) {
		_, err = s.js.Publish(ctx, s.subject(s.kind, key), data, jetstream.WithExpectLastSequencePerSubject(0))
		refusal, ok := errors.AsType[*jetstream.APIError](err)
		switch {
		case ok && refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence:
			return false, nil
		case ok && refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant:
			// Another message for the key is on its way to the replicas, and may yet be lost.
		default:
			return err == nil, err
		}
	}
	return false, fmt.Errorf("the replicas of the stream %s are slow to agree", s.streamName(s.kind))
}

func (s shelf) remove(ctx context.Context, key string) error {
	message, err := s.get(ctx, key)
	if message == nil {
		return err
	}
	if err = s.stream.DeleteMsg(ctx, message.Sequence); err != nil {
		if left, unknown := s.get(ctx, key); left == nil && unknown == nil {
			return nil // an acknowledgement removed it first
		}
	}
	return err
}

// occupied marks a key, and reports whether a live peer, who answers on the subject, had it first.
// Whoever is first to mark it need not ask, and so never waits for silence.
func (s shelf) occupied(ctx context.Context, key, subject string) (bool, error) {
	if first, err := s.put(ctx, key+markSuffix, nil); first || err != nil && !refused(err) {
		return false, err
	}
	_, answered, err := s.ask(ctx, subject, nil)
	return answered, err
}

// vacate removes a key's mark. One that is left behind costs the next comer a question.
func (s shelf) vacate(key string) {
	ctx, cancel := context.WithTimeout(context.Background(), answerWait)
	defer cancel()
	_ = s.remove(ctx, key+markSuffix)
}
