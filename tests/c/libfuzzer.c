/* libFuzzer's way in. The environment variable FUZZ_TARGET names the target.
 *
 * A case runs once as it is. Its first byte may ask for a second run: without vectors and on three
 * threads, or with an allocation failing. */
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const target *chosen = find_target(getenv("FUZZ_TARGET"));
    CHECK(chosen);
    if (size < 3) return 0;
    int mode = data[0] % 4, fault = data[1] << 8 | data[2];
    uint64_t sum =
        run_case(chosen, data + 3, size - 3, (conditions){.vectors = true, .threads = 1});
    if (mode == 0) return 0;
    conditions again = {.vectors = false, .threads = 3};
    if (mode > 1) again = (conditions){true, 1, 1 + fault % (da_faults.asked + 1), mode == 3};
    CHECK(run_case(chosen, data + 3, size - 3, again) == sum || (mode > 1 && !chosen->steady));
    return 0;
}
