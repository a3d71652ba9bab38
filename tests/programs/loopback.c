/* Preloaded into a server that cannot be told where to listen, so that it does so on 127.0.0.1. */
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int bind(int fd, __CONST_SOCKADDR_ARG wanted, socklen_t length)
{
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } address = {0};
    if (length > sizeof address)
        return -1;
    __builtin_memcpy(&address, wanted.__sockaddr__, length);
    if (address.any.sa_family == AF_INET)
        address.four.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    else if (address.any.sa_family == AF_INET6)
        address.six.sin6_addr = (struct in6_addr){{{[10] = 0xff, 0xff, 127, 0, 0, 1}}};
    return (int)syscall(SYS_bind, fd, &address, length);
}
