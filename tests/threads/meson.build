wrapped = ['g_mutex_lock', 'g_mutex_unlock', 'g_cond_wait', 'g_async_queue_push',
  'g_async_queue_push_front', 'g_async_queue_pop', 'g_async_queue_try_pop',
  'g_async_queue_timeout_pop', 'g_once_init_enter', 'g_once_init_leave', 'g_object_unref',
  'g_object_get_data', 'g_object_replace_data', 'g_atomic_rc_box_release_full',
  'g_task_run_in_thread', 'g_task_return_pointer', 'g_task_propagate_pointer']
link_args = []
foreach name : wrapped
  link_args += '-Wl,--wrap=' + name
endforeach

foreach name : ['threads', 'views', 'folder', 'importer']
  # ThreadSanitizer cannot start under the wide address randomization of newer kernels.
  test(name, find_program('setarch'),
    args: [
      '--addr-no-randomize',
      executable('test-' + name, '../test-' + name + '.c', 'glib-order.c',
        dependencies: support,
        link_args: link_args,
      ),
    ],
    env: test_environment + {
      'TSAN_OPTIONS': 'halt_on_error=1:report_thread_leaks=0:report_mutex_bugs=0:suppressions='
        + meson.current_source_dir() / 'races.supp',
    },
    protocol: 'tap',
    timeout: 180,
  )
endforeach
