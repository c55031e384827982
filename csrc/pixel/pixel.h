#ifndef DA_PIXEL_H
#define DA_PIXEL_H

#include "base/base.h"

#endif
