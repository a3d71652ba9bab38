// Work in phases, on a named thread and in a child process, for a sampler to find.
#include <algorithm>
#include <ctime>
#include <map>
#include <pthread.h>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

static volatile unsigned long sink;

// In processor time, so that a busy machine gives as many samples.
template <typename Work> static inline void repeat(double seconds, Work work)
{
    auto now = [] {
        timespec time;
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return time.tv_sec + time.tv_nsec / 1e9;
    };
    for (double end = now() + seconds; now() < end;)
        work();
}

static inline unsigned long mix(unsigned long x)
{
    for (int i = 0; i < 200000; i++) x = x * 6364136223846793005UL + (x >> 33); // the hot line
    return x;
}

__attribute__((noinline)) void fill_index()
{
    std::map<std::string, int> index;
    for (int i = 0; i < 2000; i++)
        index[std::to_string(i * 7919 % 10007)] = i;
    sink = index.size();
}

__attribute__((noinline)) void sort_numbers()
{
    std::vector<unsigned> numbers(10000);
    for (size_t i = 0; i < numbers.size(); i++)
        numbers[i] = i * 2654435761U;
    std::sort(numbers.begin(), numbers.end()); // the sort
    sink = numbers[7];
}

__attribute__((noinline)) void hash_all()
{
    sink = mix(sink); // the call of mix
}

int main()
{
    if (fork() == 0) {
        pthread_setname_np(pthread_self(), "child");
        repeat(0.1, hash_all);
        return 0;
    }
    repeat(0.2, fill_index);
    std::thread hasher([] {
        pthread_setname_np(pthread_self(), "the hasher");
        repeat(0.15, hash_all);
    });
    repeat(0.3, sort_numbers);
    hasher.join();
    wait(nullptr);
}
