core_sources = []
picture_sources = []
cli_sources = []
window_sources = []
foreach layer : ['base', 'profile', 'io', 'import', 'code', 'model', 'present', 'draw', 'settings',
  'session', 'gtk', 'cli', 'tui']
  subdir(layer)
endforeach

core_dependencies = [
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('libarchive', include_type: 'system'),
  dependency('jansson', include_type: 'system'),
  dependency('libzstd', include_type: 'system'),
  dependency('yajl', include_type: 'system'),
  dependency('capstone', include_type: 'system'),
  dependency('libelf', include_type: 'system'),
  dependency('libdw', include_type: 'system'),
  dependency('libdebuginfod').partial_dependency(compile_args: true, includes: true),
  dependency('gmodule-no-export-2.0', include_type: 'system'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
  cc.find_library('m'),
]
wants_pictures = get_option('gui') ? true : get_option('pictures')
pango = dependency('pangocairo', required: wants_pictures, include_type: 'system')
graphviz = dependency('libgvc', required: wants_pictures, include_type: 'system')
has_pictures = pango.found() and graphviz.found()
core_sources += has_pictures ? picture_sources : files('draw/quern-export-missing.c')
core_dependencies += has_pictures ? [pango] : []

core_library = static_library('quern-core', core_sources, web_resources,
  c_pch: '../build-aux/pch/gio.h',
  dependencies: core_dependencies,
  include_directories: includes,
)
core = declare_dependency(
  link_with: core_library,
  dependencies: core_dependencies,
  include_directories: includes,
)

if get_option('gui')
  window_dependencies = [
    core,
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
    dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system'),
  ]
  # Whole, because nothing refers to the resources by name.
  window = declare_dependency(
    link_whole: static_library('quern-window', window_sources, resources,
      c_pch: '../build-aux/pch/gtk.h',
      dependencies: window_dependencies,
    ),
    dependencies: window_dependencies,
  )
endif
