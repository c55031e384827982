#include "place/maxrects/scans.h"

const da_scans da_plain_scans = {fitting, touching, near_corner, lowest_fitting, beside, maximal};
