#ifndef DA_UV_H
#define DA_UV_H

#include "base/base.h"

#endif
