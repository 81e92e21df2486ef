/* cuts FIRST_SEED SEEDS [THREADS]: random datatypes, cut into random fragments and delivered in
 * each way that a transport can, against the type map. Every datatype is freed before the next
 * is made, so their addresses come round again. */
#include "convertor.h"
#include "typemap.h"

#include <pthread.h>

/* `count` fragments: the i-th is from byte `at[i]` to `at[i + 1]`. */
struct cuts {
    int count;
    size_t *at;
    int *shuffled;
};

static struct cuts random_cuts(size_t size)
{
    const int longest_of[] = {1, 3, 17, 300, 9000, (int)size};
    const int longest = longest_of[between(size < 4000 ? 0 : 2, 5)];
    struct cuts cuts = {0, calloc(size + 1, sizeof *cuts.at), calloc(size, sizeof *cuts.shuffled)};

    for (size_t at = 0; at < size; cuts.at[++cuts.count] = at < size ? at : size) {
        const int other = between(0, cuts.count);
        cuts.shuffled[cuts.count] = cuts.shuffled[other];
        cuts.shuffled[other] = cuts.count;
        at += (size_t)between(1, longest);
    }
    return cuts;
}

static struct convertor *convertor_for(const struct message *message)
{
    return convertor_to_receive(message->buffer, message->count, message->item.type);
}

static int deliver(struct convertor *convertor, const struct message *message,
                   const struct cuts *cuts, int i)
{
    return convertor_unpack(convertor, message->packed + cuts->at[i],
                            cuts->at[i + 1] - cuts->at[i]);
}

static bool whole(const struct message *message, const struct cuts *cuts)
{
    int position = 0;
    MPI_Unpack(message->packed, (int)message->size, &position, message->buffer, message->count,
               message->item.type, MPI_COMM_SELF);
    return (size_t)position == cuts->at[cuts->count];
}

/* Several fragments in a call, some of them empty. The last may run past the end. */
static bool in_order(const struct message *message, const struct cuts *cuts)
{
    struct convertor *convertor = convertor_for(message);
    bool ok = true;

    for (int next = 0; next < cuts->count;) {
        struct iovec iov[4] = {0};
        const size_t start = cuts->at[next];
        uint32_t offered = 0;
        do {
            const size_t from = cuts->at[next];
            next += !one_in(10);
            iov[offered++] = (struct iovec){message->packed + from, cuts->at[next] - from};
        } while (offered < 4 && next < cuts->count && !one_in(3));
        const size_t last_length = iov[offered - 1].iov_len;
        if (next == cuts->count && one_in(2))
            iov[offered - 1].iov_len += (size_t)between(1, MARGIN);
        uint32_t used = offered;
        size_t bytes = 0;
        const int done = opal_convertor_unpack(convertor, iov, &used, &bytes);
        ok = ok && done == (next == cuts->count) && used == offered &&
             bytes == cuts->at[next] - start && iov[offered - 1].iov_len == last_length;
    }
    ok = ok && convertor_unpack(convertor, message->packed, 1) == 1;
    convertor_free(convertor);
    return ok;
}

/* As the ob1 PML does with several links. */
static bool by_seeking(const struct message *message, const struct cuts *cuts)
{
    struct convertor *convertor = convertor_for(message);
    bool ok = true;

    for (int n = 0, next = 0; n < cuts->count; n++) {
        const int i = cuts->shuffled[n];
        if (i != next)
            convertor_seek(convertor, cuts->at[i]);
        next = i + 1;
        ok &= deliver(convertor, message, cuts, i) == (next == cuts->count);
    }
    convertor_free(convertor);
    return ok;
}

/* As the UCX PML does. */
static bool by_fresh_convertors(const struct message *message, const struct cuts *cuts)
{
    bool ok = true;

    for (int n = 0; n < cuts->count; n++) {
        struct convertor *convertor = convertor_for(message);
        const int i = cuts->shuffled[n];
        if (i > 0)
            convertor_seek(convertor, cuts->at[i]);
        ok &= deliver(convertor, message, cuts, i) == (i + 1 == cuts->count);
        convertor_free(convertor);
    }
    return ok;
}

static bool by_clones(const struct message *message, const struct cuts *cuts)
{
    struct convertor *convertor = convertor_for(message);
    int done = 0;

    for (int i = 0; i < cuts->count; i++) {
        struct convertor *clone = opal_convertor_create(opal_local_arch, 0);
        const int with_stack = one_in(2);
        opal_convertor_clone(convertor, clone, with_stack);
        if (!with_stack)
            convertor_seek(clone, cuts->at[i]);
        convertor_free(convertor);
        convertor = clone;
        done += deliver(convertor, message, cuts, i);
    }
    convertor_free(convertor);
    return done == 1;
}

static const struct {
    const char *name;
    bool (*run)(const struct message *, const struct cuts *);
} ways[] = {{"whole", whole},
            {"in order", in_order},
            {"by seeking", by_seeking},
            {"by fresh convertors", by_fresh_convertors},
            {"by clones", by_clones}};

enum { WAYS = sizeof ways / sizeof *ways };

struct job {
    pthread_t thread;
    long first, seeds, failures;
};

static void *run_job(void *argument)
{
    struct job *job = argument;

    for (long seed = job->first; seed < job->first + job->seeds && job->failures < 10; seed++) {
        struct message message = random_message(seed);
        struct cuts cuts = random_cuts(message.size);
        for (long turn = 0; turn < WAYS; turn++) {
            const long way = (seed + turn) % WAYS; /* a datatype's first use is a case of its own */
            message_clear(&message);
            const bool results = ways[way].run(&message, &cuts);
            if (results && message_arrived(&message))
                continue;
            printf("FAIL seed %ld, %s: wrong %s\n", seed, ways[way].name,
                   results ? "bytes" : "counts");
            fflush(stdout);
            job->failures++;
        }
        free(cuts.at);
        free(cuts.shuffled);
        message_free(&message);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    enum { MOST_THREADS = 8 };
    struct job jobs[MOST_THREADS];
    const long threads = argc > 3 ? strtol(argv[3], NULL, 10) : 1;
    long failures = 0;
    int provided;

    if (argc < 3 || threads > MOST_THREADS)
        return 2;
    const long first = strtol(argv[1], NULL, 10), seeds = strtol(argv[2], NULL, 10);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    for (long i = 0; i < threads; i++) {
        jobs[i] = (struct job){.first = first + i * seeds, .seeds = seeds};
        pthread_create(&jobs[i].thread, NULL, run_job, &jobs[i]);
    }
    for (long i = 0; i < threads; i++) {
        pthread_join(jobs[i].thread, NULL);
        failures += jobs[i].failures;
    }
    if (failures == 0)
        puts("PASS");
    MPI_Finalize();
    return failures != 0;
}
