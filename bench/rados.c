/* Sets up Ceph's client library and takes it down again. It connects to nothing. */
#include <stddef.h>

/* As in <rados/librados.h>, which lint would otherwise need. */
int rados_create(void **cluster, const char *id);
int rados_conf_set(void *cluster, const char *option, const char *value);
void rados_shutdown(void *cluster);

int main(void)
{
    void *cluster;
    if (rados_create(&cluster, NULL) != 0)
        return 1;
    int status = rados_conf_set(cluster, "debug_rados", "0/0");
    rados_shutdown(cluster);
    return status != 0;
}
