#include "pack/search/beam/steps.h"

void da_run_plain(da_run *run) { run_beam(run); }
