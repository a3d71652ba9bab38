foreach name : ['callgrind.out.wordcount', 'letters.h', 'wordcount.c']
  configure_file(input: name, output: name, copy: true, install_dir: datadir / 'quern/example')
endforeach
