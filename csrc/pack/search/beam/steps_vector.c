#define DA_VECTOR_LANES
#include "pack/search/beam/steps.h"

void da_run_vector(da_run *run) { run_beam(run); }
