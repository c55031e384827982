/* Runs fixed cases through every target, and prints one checksum for each.
 *
 *     seeded            each case with vectors and three threads, and without either
 *     seeded faults     fewer cases, each again for every allocation that it makes, with that
 * failing
 *
 * The name of a target may follow, and then the number of cases. */
#include "harness.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_CASE = 3000, FAULT_SHARE = 5, MOST_FAULTS = 150 };

static int running;

static void name_the_case(int number) {
    signal(number, SIG_DFL);
    fprintf(stderr, "in case %d\n", running);
}

/* A long case fails MOST_FAULTS of its allocations, evenly spread. */
static int64_t fail_each(const target *chosen, const uint8_t *bytes, size_t size, uint64_t sum) {
    int64_t total = da_faults.asked, step = 1 + total / MOST_FAULTS, runs = 0;
    for (int64_t number = 1 + running % step; number <= total; number += step, runs++) {
        conditions faulty = {true, 1, number, .lasting = (runs + running) % 2};
        CHECK(run_case(chosen, bytes, size, faulty) == sum || !chosen->steady);
        CHECK(da_faults.refused > 0);
    }
    return runs;
}

static void run_target(const target *chosen, int cases, bool faults) {
    uint64_t total = 0;
    int64_t failed = 0;
    printf("%-10s %5d cases: ", chosen->name, cases);
    fflush(stdout);
    for (running = 0; running < cases; running++) {
        uint8_t bytes[LONGEST_CASE];
        uint64_t state = running;
        size_t size = 100 + next_random(&state) % (LONGEST_CASE - 100);
        for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)next_random(&state);
        uint64_t sum = run_case(chosen, bytes, size, (conditions){.vectors = faults, .threads = 1});
        if (faults)
            failed += fail_each(chosen, bytes, size, sum);
        else
            CHECK(run_case(chosen, bytes, size, (conditions){.vectors = true, .threads = 3}) ==
                  sum);
        total = total * 31 + sum;
    }
    printf(faults ? "%llu allocations failed in turn\n" : "%016llx\n",
           (unsigned long long)(faults ? (uint64_t)failed : total));
}

int main(int count, char **words) {
    bool faults = count > 1 && strcmp(words[1], "faults") == 0;
    const char *name = count > 1 + faults ? words[1 + faults] : NULL;
    int cases = count > 2 + faults ? atoi(words[2 + faults]) : 0;
    if (name && !find_target(name)) {
        fprintf(stderr, "usage: seeded [faults] [TARGET [CASES]]\n");
        return 2;
    }
    signal(SIGABRT, name_the_case);
    fprintf(stderr, "vectors: %s\n", da_vectors());
    for (const target *each = targets; each->name; each++)
        if (!name || each == find_target(name))
            run_target(each, cases ? cases : each->cases / (faults ? FAULT_SHARE : 1), faults);
    return 0;
}
