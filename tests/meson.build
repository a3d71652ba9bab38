is_sanitized = get_option('b_sanitize') != 'none'
test_environment = {
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'DEBUGINFOD_URLS': '',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  'ASAN_OPTIONS': 'exitcode=99',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'PYTHONDONTWRITEBYTECODE': '1',
  'QUERN_CLI': quern_cli.full_path(),
  'QUERN_SANITIZED': is_sanitized ? '1' : '',
}

support = declare_dependency(
  link_with: static_library('support', 'support.c', dependencies: core),
  dependencies: core,
)

if get_option('b_sanitize') == 'thread'
  subdir('threads')
  subdir_done()
endif

foreach name : ['parser', 'costs', 'tables', 'text', 'random-runs', 'paths', 'overview', 'changes',
  'parsed-chunk', 'views', 'prunes', 'sequence', 'panes', 'folder', 'threads', 'arena',
  'packed-costs']
  test(name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: support),
    depends: helpers,
    env: test_environment,
    protocol: 'tap',
    timeout: 180,
  )
endforeach

test('settings', executable('test-settings', 'test-settings.c', dependencies: core),
  depends: schemas,
  # GLib has no frame pointers, and its leak is suppressed by its stack.
  env: test_environment + {'ASAN_OPTIONS': 'exitcode=99:fast_unwind_on_malloc=0'},
  protocol: 'tap',
)

test('importer', executable('test-importer', 'test-importer.c', dependencies: core),
  env: test_environment,
  protocol: 'tap',
)

test('cancelling',
  executable('test-cancelling', 'test-cancelling.c',
    dependencies: support,
    link_args: '-Wl,--wrap=g_cancellable_is_cancelled',
  ),
  env: test_environment,
  protocol: 'tap',
  timeout: 180,
)

if has_pictures
  test('pictures',
    executable('test-pictures', 'test-pictures.c', dependencies: support),
    depends: helpers,
    env: test_environment,
    protocol: 'tap',
    timeout: 180,
  )
endif

if get_option('fuzzer')
  executable('fuzz-profile', 'fuzz/fuzz-profile.c', 'fuzz/explore.c',
    dependencies: core,
    link_args: '-fsanitize=fuzzer',
  )
endif
test('fuzz-finds',
  executable('test-fuzz-finds', 'fuzz/test-finds.c', 'fuzz/fuzz-profile.c', 'fuzz/explore.c',
    dependencies: core,
  ),
  env: test_environment,
  protocol: 'tap',
  timeout: 180,
)

# build-aux/test runs the suite "long" only once, under the sanitizers.
long_tests = ['annotate', 'record', 'diff', 'widths', 'my_code', 'inline', 'loops', 'samplers', 'web_page']
python = find_program('python3')
foreach name : ['commands', 'inputs', 'damage', 'recordings', 'annotate', 'paths', 'browser', 'manuals',
  'record', 'locale', 'diff', 'saving', 'widths', 'producers', 'my_code', 'inline', 'loops', 'stacks',
  'samplers', 'folder', 'baseline', 'budget', 'web_page', 'monkey', 'tutorial']
  test('cli-' + name, python,
    args: files('test_' + name + '.py'),
    depends: [quern_cli, schemas, helpers, translations],
    env: test_environment,
    suite: name in long_tests ? 'long' : [],
    timeout: 600,
  )
endforeach
test('layers', python, args: files('test_layers.py'), env: test_environment)
with_sshd = find_program('with-sshd')
foreach name : ['remote', 'far_sums']
  test('cli-' + name, with_sshd,
    args: [python.full_path(), files('test_' + name + '.py')],
    depends: [quern_cli, schemas],
    env: test_environment,
    suite: 'long',
    timeout: 600,
  )
endforeach
test('fetch', with_sshd,
  args: executable('test-fetch', 'test-fetch.c', dependencies: support),
  env: test_environment,
  protocol: 'tap',
  timeout: 600,
)
test('ssh', with_sshd,
  args: executable('test-ssh', 'test-ssh.c', dependencies: core),
  env: test_environment,
  timeout: 120,
)

if get_option('gui')
  with_display = find_program('with-display')
  fixture = declare_dependency(
    link_with: static_library('window-fixture', 'window-driver.c', 'window-fixture.c',
      dependencies: window.partial_dependency(compile_args: true, includes: true),
    ),
    link_args: '-Wl,--wrap=gtk_file_chooser_native_new',
    dependencies: window,
  )
  foreach name : ['window', 'code-views', 'path-views', 'compare-views', 'desktop', 'widths', 'workplace',
    'monkey']
    test(name, with_display,
      args: [
        with_sshd.full_path(),
        executable('test-' + name, 'test-' + name + '.c',
          dependencies: fixture,
          link_args: name == 'widths' ? '-Wl,--wrap=gtk_snapshot_append_layout' : [],
        ),
      ],
      depends: [quern_cli, schemas, helpers],
      env: test_environment,
      suite: 'long',
      timeout: 600,
    )
  endforeach
  # The program itself lacks what window-fixture.c does about the leaks of GLib and GTK.
  test_environment += {'ASAN_OPTIONS': 'exitcode=99:detect_leaks=0'}
  # The bindings of AT-SPI are the distribution's, and so for its own Python.
  test('accessibility', with_display,
    args: [
      'env', '-u', 'G_DEBUG', 'dbus-run-session',
      find_program('/usr/bin/python3', 'python3').full_path(),
      files('test_accessibility.py'),
    ],
    depends: [quern, schemas, helpers],
    env: test_environment + {'QUERN': quern.full_path()},
    suite: 'long',
    timeout: 180,
  )
  test('launch', with_display,
    args: [with_sshd.full_path(), python.full_path(), files('test_launch.py')],
    depends: [quern, quern_cli, schemas],
    env: test_environment + {'QUERN': quern.full_path()},
    timeout: 180,
  )
endif
