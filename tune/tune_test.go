package tune_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/inverse"
	"github.com/paretogen/paretogen/tune"
)

func Example() {
	type Settings struct {
		Workers int  `tune:"1..3"`
		Debug   bool `tune:""`
	}
	type Metrics struct {
		Latency time.Duration `tune:"min"`
		Cost    int           `tune:"min"`
	}
	result, err := tune.Study[Settings, Metrics]{
		Current: Settings{Workers: 2, Debug: true},
		Measure: func(_ context.Context, s Settings) (Metrics, error) {
			m := Metrics{Latency: 60 * time.Millisecond / time.Duration(s.Workers), Cost: 5 * s.Workers}
			if s.Debug {
				m.Latency *= 2
			}
			return m, nil
		},
	}.Run(context.Background(), paretogen.Options{Budget: 6})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, d := range result.Front() {
		fmt.Printf("%+v %+v\n", d.Settings, d.Metrics)
	}
	// Output:
	// {Workers:3 Debug:false} {Latency:20ms Cost:15}
	// {Workers:2 Debug:false} {Latency:30ms Cost:10}
	// {Workers:1 Debug:false} {Latency:60ms Cost:5}
}

type (
	level string
	pool  struct {
		Size uint8         `tune:"2|4|8"`
		Idle time.Duration `tune:"1ms..1h,log"`
	}
	settings struct {
		Pool  pool
		Ratio float32 `tune:"0..1,step=0.1"`
		Level level   `tune:"low | high"`
		Host  string
	}
	metrics struct {
		Wait  time.Duration `tune:"min,atmost=30m"`
		Share float32       `tune:"max"`
		Seen  remark
	}
	// remark has no tags, so it is carried along whole.
	remark struct{ Text string }
)

func echo(_ context.Context, s settings) (metrics, error) {
	return metrics{Wait: s.Pool.Idle, Share: s.Ratio, Seen: remark{fmt.Sprint(s)}}, nil
}

func TestValuesComeBackAsTheyWereMeasured(t *testing.T) {
	today := settings{Pool: pool{Size: 4, Idle: 1234567891}, Ratio: 0.3, Level: "high", Host: "db"}
	var tried []settings
	result, err := tune.Study[settings, metrics]{
		Current: today,
		Measure: func(ctx context.Context, s settings) (metrics, error) {
			tried = append(tried, s)
			return echo(ctx, s)
		},
		Require: map[string]func(settings) bool{"not both": func(s settings) bool { return s.Level == "high" || s.Pool.Size == 2 }},
	}.Run(t.Context(), paretogen.Options{Budget: 18})
	if err != nil {
		t.Fatal(err)
	}
	now, measured := result.Current()
	if tried[0] != today || !measured || now.Settings != today || len(result.Front()) == 0 {
		t.Errorf("the run began with %v, and today is %v", tried[0], now)
	}
	for _, s := range tried {
		if s.Host != "db" || s.Level != "high" && s.Pool.Size != 2 {
			t.Errorf("%v was tried", s)
		}
	}
	for _, d := range append(result.Front(), now) {
		if want, _ := echo(t.Context(), d.Settings); d.Metrics != want || want.Wait > 30*time.Minute {
			t.Errorf("got %v, want %v", d.Metrics, want)
		}
	}
}

func faultOf[S any](current S) error {
	_, err := tune.Study[S, metrics]{Current: current, Measure: func(context.Context, S) (metrics, error) { return metrics{}, nil }}.
		Run(context.Background(), paretogen.Options{Budget: 1})
	return err
}

func TestFaultsNameTheField(t *testing.T) {
	for want, err := range map[string]error{
		`field Wait, tag "1..5": "1" is not a time.Duration`: faultOf(struct {
			Wait time.Duration `tune:"1..5"`
		}{}),
		`"300" is not a uint8`: faultOf(struct {
			N uint8 `tune:"0..300"`
		}{}),
		"field Pool holds tune tags":            faultOf(struct{ Pool *pool }{}),
		"int is not a struct":                   faultOf(3),
		`Size is "3", which is not among 2|4|8`: faultOf(pool{Size: 3}),
		`variable "Idle": 0 is outside [0.001,`: faultOf(pool{Size: 2}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARangeOfLimitsMayStartAtZero(t *testing.T) {
	type Settings struct {
		X float64 `tune:"0..1"`
	}
	type Metrics struct {
		Cost  float64 `tune:"min"`
		Slack float64 `tune:"atleast=0,atmost=5"`
	}
	problem, err := tune.Study[Settings, Metrics]{}.Problem()
	if err != nil {
		t.Fatal(err)
	}
	if c := problem.Constraints[0]; c.Min != 0 || c.Max != 5 {
		t.Errorf("the limits are %v and %v", c.Min, c.Max)
	}
}

func TestWritingToADesignChangesNothing(t *testing.T) {
	type traced struct {
		Wait  time.Duration `tune:"min"`
		Slots uint8         `tune:"max"`
		Trace []float64
		Raw   json.RawMessage
	}
	reused := []float64{0}
	result, err := tune.Study[pool, traced]{
		Current: pool{Size: 8, Idle: time.Millisecond},
		Measure: func(_ context.Context, p pool) (traced, error) {
			reused[0] = p.Idle.Seconds()
			return traced{p.Idle, p.Size, reused, json.RawMessage("7")}, nil
		},
	}.Run(t.Context(), paretogen.Options{Budget: 6})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		current, _ := result.Current()
		answer, err := result.Query(t.Context(), inverse.Query{Best: "Wait", AtLeast: map[string]float64{"Slots": 8}})
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range append(result.Front(), current, answer) {
			if got := fmt.Sprintf("%v %s", d.Metrics.Trace, d.Metrics.Raw); got != "[0.001] 7" {
				t.Errorf("%v has the metrics %s", d.Settings, got)
			}
			clear(d.Metrics.Trace)
			clear(d.Metrics.Raw)
		}
	}
}
