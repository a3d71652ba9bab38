assert(not has_pictures, 'a static quern-cli needs -Dgui=false -Dpictures=disabled')

terminfo = custom_target('terminfo',
  command: [find_program('infocmp'), '-x', '-0', '-q', '-Q2', 'xterm-256color'],
  output: 'terminfo',
  capture: true,
)
own_files = gnome.compile_resources('quern-static-resources', 'static.gresource.xml',
  c_name: 'quern_static',
  source_dir: [meson.project_build_root() / 'data', '/usr/lib/locale/C.utf8'],
  dependencies: [schemas, terminfo],
)

link_args = ['-static', '-Wl,--gc-sections', '-Wl,--defsym=dlopen=__wrap___libc_dlopen_mode']
foreach name : ['__libc_dlopen_mode', '__open_nocancel', 'g_mapped_file_new', 'g_module_supported',
  'newterm', 'setlocale']
  link_args += '-Wl,--wrap=' + name
endforeach
# Debian has no static libmount. GIO gets an empty list of mounts, and so never comes to the rest.
foreach name : ['new_table', 'free_table', 'table_parse_mtab', 'table_parse_fstab']
  link_args += '-Wl,--defsym=mnt_@0@=quern_lack_mounts'.format(name)
endforeach
foreach name : ['free_iter', 'fs_get_fstype', 'fs_get_options', 'fs_get_root', 'fs_get_source',
  'fs_get_target', 'fs_strdup_options', 'get_builtin_optmap', 'get_fstab_path', 'has_regular_mtab',
  'new_iter', 'optstr_get_flags', 'table_next_fs']
  link_args += '-Wl,--defsym=mnt_@0@=abort'.format(name)
endforeach
libraries = ['gio-2.0', 'gobject-2.0', 'gmodule-2.0', 'glib-2.0', 'pcre2-8', 'ffi', 'selinux', 'sepol',
  'archive', 'nettle', 'acl', 'lz4', 'jansson', 'yajl_s', 'capstone', 'dw', 'elf', 'iberty', 'zstd', 'bz2',
  'lzma', 'z', 'ncursesw', 'tinfo', 'm']
foreach name : libraries
  link_args += '-l' + name
endforeach

executable('quern-cli', 'quern-static.c', own_files,
  objects: [
    quern_cli.extract_all_objects(recursive: false),
    core_library.extract_all_objects(recursive: false),
  ],
  dependencies: core.partial_dependency(compile_args: true, includes: true),
  link_args: link_args,
)
