/* The one place that knows pthreads and Win32 threads. */
#include "base/base.h"

enum { MOST_THREADS = 64 };

typedef struct {
    void (*task)(void *context, int index);
    void *context;
    int first, count, stride;
} share;

static void do_share(const share *own) {
    for (int index = own->first; index < own->count; index += own->stride)
        own->task(own->context, index);
}

#if defined(_WIN32)
#include <process.h>
#include <windows.h>

typedef uintptr_t thread;

static unsigned __stdcall enter(void *own) {
    do_share(own);
    return 0;
}

static bool start(thread *handle, share *own) {
    *handle = _beginthreadex(NULL, 0, enter, own, 0, NULL);
    return *handle != 0;
}

static void join(thread handle) {
    WaitForSingleObject((HANDLE)handle, INFINITE);
    CloseHandle((HANDLE)handle);
}
#else
#include <pthread.h>

typedef pthread_t thread;

static void *enter(void *own) {
    do_share(own);
    return NULL;
}

static bool start(thread *handle, share *own) {
    return pthread_create(handle, NULL, enter, own) == 0;
}

static void join(thread handle) { pthread_join(handle, NULL); }
#endif

void da_parallel(void (*task)(void *context, int index), void *context, int count, int threads) {
    share shares[MOST_THREADS];
    thread handles[MOST_THREADS];
    bool started[MOST_THREADS];
    threads = DA_MIN(DA_MIN(DA_MAX(threads, 1), count), MOST_THREADS);
    for (int i = 0; i < threads; i++) {
        shares[i] = (share){task, context, i, count, threads};
        started[i] = i > 0 && start(&handles[i], &shares[i]);
    }
    for (int i = 0; i < threads; i++)
        if (!started[i]) do_share(&shares[i]);
    for (int i = 0; i < threads; i++)
        if (started[i]) join(handles[i]);
}
