package inverse_test

import "flag"

var full = flag.Bool("full", false, "run the quality tests at full size")
