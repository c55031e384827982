#define DA_VECTOR_LANES
#include "place/maxrects/scans.h"

const da_scans da_vector_scans = {fitting, touching, near_corner, lowest_fitting, beside, maximal};
