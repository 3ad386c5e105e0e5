package main

import (
	"io"
	"testing"
)

func TestFindsCheaperSettingsThatAreNoSlower(t *testing.T) {
	answer, err := run(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	s := answer.Settings
	before, _ := loadTest(t.Context(), today)
	after, _ := loadTest(t.Context(), s)
	if after.Cost > 0.7*before.Cost || after.Latency > before.Latency || after.Load > 0.9 || s.Replicas*s.Pool > 100 || s.Region != today.Region {
		t.Errorf("%+v gives %+v, against today's %+v", s, after, before)
	}
}
