/* Calls work() a known number of times, in processes and threads that start in the way named. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;
static char *again[] = {(char *)"./app", (char *)"plain", NULL};

__attribute__((noinline)) static void work(void)
{
    for (int i = 0; i < 50000; i++)
        sink += i;
}

static void *work_in_thread(void *unused)
{
    work();
    return NULL;
}

static int work_in_clone(void *unused)
{
    work();
    return 0;
}

static void work_in_children(int count)
{
    for (int i = 0; i < count; i++)
        if (fork() == 0)
            _exit(work_in_clone(NULL));
    work();
}

static void kill_a_child(void)
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        work();
        (void)raise(SIGSTOP);
    }
    waitpid(child, &status, WUNTRACED);
    kill(child, SIGKILL);
}

static void work_as_daemon(int stays)
{
    if (daemon(0, 1) != 0)
        abort();
    usleep(300 * 1000);
    work();
    if (stays && dprintf(STDOUT_FILENO, "%d\n", getpid()) > 0)
        sleep(100);
}

static void start_program(const char *way)
{
    pid_t child;
    if (strcmp(way, "exec") == 0)
        execv(again[0], again);
    if (strcmp(way, "fork-exec") == 0 && fork() == 0) {
        work();
        execv(again[0], again);
    }
    if (strcmp(way, "vfork") == 0 && vfork() == 0) { // NOLINT(*.vfork)
        execv(again[0], again);
        _exit(1);
    }
    if (strcmp(way, "spawn") == 0)
        posix_spawn(&child, again[0], NULL, NULL, again, environ);
    if (strcmp(way, "spawnp") == 0)
        posix_spawnp(&child, again[0], NULL, NULL, again, environ);
    if (strcmp(way, "system") == 0 && system("exec ./app plain") != 0) // NOLINT(cert-env33-c)
        abort();
}

int main(int argc, char **argv)
{
    static char stack[1 << 16];
    const char *way = argv[1];
    pthread_t thread;
    work();
    if (strstr(way, "thread-") && pthread_create(&thread, NULL, work_in_thread, NULL) == 0) {
        pthread_join(thread, NULL);
        way += strlen("thread-");
    }
    if (strcmp(way, "fork") == 0)
        work_in_children(2);
    else if (strcmp(way, "clone") == 0)
        clone(work_in_clone, stack + sizeof stack, SIGCHLD, NULL);
    else if (strcmp(way, "killed-child") == 0)
        kill_a_child();
    else if (strstr(way, "daemon"))
        work_as_daemon(strstr(way, "idle") != NULL);
    else
        start_program(way);
    while (wait(NULL) > 0) {
    }
    return 0;
}
