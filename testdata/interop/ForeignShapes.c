#include <pthread.h>

#define THROUGH(Name, fields) \
    typedef struct { fields; } Name; \
    Name through##Name(Name (*java)(Name), Name value) { \
        *(char *) &value += 16; \
        value = java(value); \
        *(char *) &value += 16; \
        return value; \
    }

THROUGH(Bytes, char a[3])
THROUGH(Longs, long long a; long long b)
THROUGH(Mixed, double a; int b; int c)
THROUGH(Floats, float a; float b; float c; float d)
THROUGH(Large, char a[37])

void *onThread(void *(*java)(void *)) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, java, (void *) 41);
    pthread_join(thread, &result);
    return result;
}
