project('quern', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

app_id = 'org.quern.Quern'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

# Debian 12 is the floor. Pinning the API to it keeps newer releases free of warnings.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  '-DGTK_SOURCE_VERSION_MIN_REQUIRED=GTK_SOURCE_VERSION_5_6',
  '-DGTK_SOURCE_VERSION_MAX_ALLOWED=GTK_SOURCE_VERSION_5_6',
  cc.get_supported_arguments(
    '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wundef', '-Wvla',
    '-Wwrite-strings', '-Wformat-security', '-Wlogical-op', '-Wduplicated-cond',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

config = configuration_data()
config.set_quoted('QUERN_APP_ID', app_id)
config.set_quoted('QUERN_VERSION', meson.project_version())
config.set_quoted('QUERN_BINDIR', get_option('prefix') / get_option('bindir'))
config.set_quoted('QUERN_LIBEXECDIR', get_option('prefix') / get_option('libexecdir'))
config.set_quoted('QUERN_DATADIR', get_option('prefix') / get_option('datadir'))
config.set_quoted('QUERN_LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
configure_file(output: 'config.h', configuration: config)
includes = include_directories('.', 'src')

subdir('data')
subdir('po')
if get_option('gui')
  subdir('ui')
endif
subdir('src')

# Here, so that the programs lie side by side at the top of the build folder.
quern_cli = executable('quern-cli', cli_sources,
  c_pch: 'build-aux/pch/gio.h',
  dependencies: [core, dependency('ncursesw', include_type: 'system')],
  install: true,
)
helpers = []
if has_pictures
  helpers += executable('quern-layout', 'src/draw/layout-main.c',
    dependencies: [dependency('gio-2.0', include_type: 'system'), graphviz],
    include_directories: includes,
    install: true,
    install_dir: get_option('libexecdir'),
  )
endif
if get_option('gui')
  quern = executable('quern', 'src/gtk/app/main.c', dependencies: window, install: true)
endif

if get_option('static')
  subdir('static')
endif

if get_option('tests')
  subdir('tests')
  subdir('bench')
endif
