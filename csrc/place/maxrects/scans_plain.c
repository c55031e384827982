#include "place/maxrects/scans.h"

const da_scans da_plain_scans = {fitting, touching};
