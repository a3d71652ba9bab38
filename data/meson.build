datadir = get_option('datadir')

schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
gnome.post_install(glib_compile_schemas: true)

subdir('web-page')

install_man('quern-cli.1')
install_data('completions/quern-cli', install_dir: datadir / 'bash-completion/completions')
# Only Debian's zsh knows vendor-completions, and only under /usr, where it has no site-functions.
is_debian_usr = get_option('prefix') == '/usr' and import('fs').exists('/etc/debian_version')
install_data('completions/_quern-cli',
  install_dir: datadir / 'zsh' / (is_debian_usr ? 'vendor-completions' : 'site-functions'),
)
install_data('completions/quern-cli.fish', install_dir: datadir / 'fish/vendor_completions.d')

if not get_option('gui')
  subdir_done()
endif

subdir('example')
subdir('language-specs')
install_man('quern.1')
install_data('../icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('../icons' / app_id + '-symbolic.svg',
  install_dir: datadir / 'icons/hicolor/symbolic/apps',
)
foreach file : [
  ['.desktop', 'desktop', 'applications'],
  ['.metainfo.xml', 'xml', 'metainfo'],
  ['.xml', 'xml', 'mime/packages'],
]
  i18n.merge_file(
    input: app_id + file[0] + '.in',
    output: app_id + file[0],
    type: file[1],
    po_dir: '../po',
    install: true,
    install_dir: datadir / file[2],
  )
endforeach
gnome.post_install(
  update_desktop_database: true,
  update_mime_database: true,
  gtk_update_icon_cache: true,
)
