package prove_test

import "flag"

var effort = flag.Uint64("effort", 1, "how many times the usual number of random networks to try")

// seeds returns how many networks a property tries. The seeds count from 0.
func seeds(usual uint64) uint64 { return usual * *effort }
