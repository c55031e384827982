#include "base/base.h"

#define MESSAGE(name, message) message,

const char *da_status_message(da_status status) {
    static const char *const messages[] = {DA_STATUSES(MESSAGE)};
    return messages[status];
}
